import java.util.Random;
import java.util.Scanner;

public class Pig {
    static int score, total, turns;

    static void roll() {
        int die = new Random().nextInt(6) + 1;
        if (die > 1) {
            total += die;
            System.out.println("You rolled " + die + ". Turn total: " + total);
        } else {
            System.out.println("You rolled 1. Turn lost.");
            endTurn();
        }
    }

    static void endTurn() {
        total = 0;
        turns++;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        while (score < 30) {
            System.out.print("Roll or hold? ");
            switch (in.nextLine()) {
                case "r":
                    roll();
                    break;
                case "h":
                    score += total;
                    System.out.println("Score: " + score);
                    endTurn();
                    break;
            }
        }
        System.out.println("You won in " + turns + " turns.");
    }
}
