import java.util.Scanner;

public class Main {
    public static void main(String[] args) {
        Scanner sc = new Scanner(System.in);
        int score = 0;
        int total = 0;
        int turns = 0;
        do {
            System.out.print("Roll or hold? ");
            if (sc.next().equals("h")) {
                score = score + total;
                turns++;
                System.out.println("Score: " + score);
            } else {
                int roll = (int) (Math.random() * 6) + 1;
                if (roll == 1) {
                    total = 0;
                    turns++;
                    System.out.println("You rolled 1. Turn lost.");
                } else {
                    total = total + roll;
                    System.out.println("You rolled " + roll + ". Turn total: " + total);
                }
            }
        } while (score < 30);
        System.out.println("You won in " + turns + " turns.");
    }
}
