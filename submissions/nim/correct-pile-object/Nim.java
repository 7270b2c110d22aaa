import java.io.*;
import java.util.Random;

class Pile {
    int sticks = 21;

    boolean allows(int n) {
        return n >= 1 && n <= 3 && n <= sticks;
    }

    void take(int n) {
        sticks -= n;
        System.out.println("Sticks: " + sticks);
    }
}

public class Nim {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        Random random = new Random();
        Pile pile = new Pile();
        System.out.println("Sticks: " + pile.sticks);
        while (true) {
            System.out.print("Take: ");
            int n = Integer.parseInt(in.readLine().trim());
            if (!pile.allows(n)) {
                System.out.println("Illegal move.");
                continue;
            }
            pile.take(n);
            if (pile.sticks == 0) {
                System.out.println("You win!");
                System.exit(0);
            }
            n = pile.sticks % 4;
            if (n == 0) n = random.nextInt(3) + 1;
            System.out.printf("Computer takes %d.%n", n);
            pile.take(n);
            if (pile.sticks == 0) {
                System.out.println("Computer wins!");
                System.exit(0);
            }
        }
    }
}
