import java.util.Random;
import java.util.Scanner;

public class Hangman {
    public static void main(String[] args) {
        String[] words = {"apple", "banana", "cherry", "grape", "kiwi", "lemon", "mango", "peach"};
        String word = words[new Random().nextInt(words.length)];
        Scanner keyboard = new Scanner(System.in);
        String used = "";
        int lives = 6;
        while (true) {
            String shown = "";
            for (int i = 0; i < word.length; i++) {
                if (used.indexOf(word.charAt(i)) >= 0) shown += word.charAt(i);
                else shown += "_";
            }
            System.out.println("Word: " + shown);
            System.out.println("Lives: " + lives);
            if (shown.equals(word) || lives == 0) break;
            System.out.print("Letter: ");
            String s = keyboard.next();
            while (used.contains(s)) {
                System.out.print("Already tried.\nLetter: ");
                s = keyboard.next();
            }
            used += s;
            if (!word.contains(s)) lives--;
        }
        if (lives > 0) System.out.println("You win!");
        else System.out.println("You lose. The word was " + word + ".");
    }
}
