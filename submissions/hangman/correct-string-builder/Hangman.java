import java.util.ArrayList;
import java.util.Scanner;

public class Hangman {
    public static void main(String[] args) {
        String[] words = {"apple", "banana", "cherry", "grape", "kiwi", "lemon", "mango", "peach"};
        String word = words[(int) (Math.random() * words.length)];
        StringBuilder shown = new StringBuilder("_".repeat(word.length()));
        ArrayList<Character> tried = new ArrayList<>();
        Scanner in = new Scanner(System.in);
        int lives = 6;

        System.out.println("Word: " + shown);
        System.out.println("Lives: " + lives);
        do {
            System.out.print("Letter: ");
            char c = in.next().charAt(0);
            if (tried.contains(c)) {
                System.out.println("Already tried.");
            } else {
                tried.add(c);
                if (word.indexOf(c) < 0) lives--;
                for (int i = 0; i < word.length(); i++) {
                    if (word.charAt(i) == c) shown.setCharAt(i, c);
                }
                System.out.println("Word: " + shown);
                System.out.println("Lives: " + lives);
            }
        } while (lives > 0 && shown.indexOf("_") >= 0);

        if (lives > 0) System.out.println("You win!");
        else System.out.println("You lose. The word was " + word + ".");
    }
}
