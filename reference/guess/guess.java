// Guess the number: a model answer.

import java.util.Random;
import java.util.Scanner;

class Guess {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int number = new Random().nextInt(100) + 1;

        while (true) {
            System.out.print("Guess: ");
            int guess = in.nextInt();
            if (guess == 0) {
                System.out.println("The number was " + number + ".");
                return;
            }
            if (guess == number) {
                System.out.println("Correct!");
                return;
            }
            System.out.println(guess < number ? "Too low." : "Too high.");
        }
    }
}
