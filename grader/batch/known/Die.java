import java.util.Random;
import java.util.Scanner;

public class Die {
    static int twice(int n) { return 2 * n; }

    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        int secret = new Random().nextInt(6) + 1, guess;
        System.out.print("Guess: ");
        while ((guess = input.nextInt()) != 0 && guess != secret) {
            System.out.print("No.\nGuess: ");
        }
        System.out.println(guess == 0 ? "It was " + secret + "." : "Yes.");
    }
}
