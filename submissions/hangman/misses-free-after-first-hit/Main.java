import java.util.*;

public class Main {
    public static void main(String[] args) {
        Scanner sc = new Scanner(System.in);
        String[] list = {"apple", "banana", "cherry", "grape", "kiwi", "lemon", "mango", "peach"};
        String word = list[new Random().nextInt(8)];
        char[] shown = new char[word.length()];
        Arrays.fill(shown, '_');
        String used = "";
        int lives = 6;
        boolean found = false;
        while (true) {
            System.out.println("Word: " + new String(shown));
            System.out.println("Lives: " + lives);
            if (word.equals(new String(shown))) {
                System.out.println("You win!");
                return;
            }
            if (lives == 0) {
                System.out.println("You lose. The word was " + word + ".");
                return;
            }
            System.out.print("Letter: ");
            String s = sc.nextLine();
            while (used.contains(s)) {
                System.out.println("Already tried.");
                System.out.print("Letter: ");
                s = sc.nextLine();
            }
            used += s;
            for (int i = 0; i < shown.length; i++) {
                if (word.charAt(i) == s.charAt(0)) {
                    shown[i] = s.charAt(0);
                    found = true;
                }
            }
            if (!found) lives--;
        }
    }
}
