import java.io.BufferedReader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Scanner;
import java.util.function.IntSupplier;

/** Uses what first-year programs use, so that those classes go into the shared archive. */
public final class WarmUp {
    public static void main(String[] arguments) throws Exception {
        Scanner in = new Scanner("1 2.5 word\nline\n");
        System.out.printf("%d %.2f %s %s%n", in.nextInt(), in.nextDouble(), in.next(), in.nextLine());
        List<String> words = new ArrayList<>(List.of(new BufferedReader(new StringReader("a b")).readLine().split("\\s+")));
        Collections.shuffle(words, new Random());
        IntSupplier size = () -> words.stream().mapToInt(String::length).sum();
        System.out.println(size.getAsInt());
    }
}
