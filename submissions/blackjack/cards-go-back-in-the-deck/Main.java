import java.util.ArrayList;
import java.util.Scanner;

public class Main {
    static String[] names = {"A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"};
    static ArrayList<Integer> deck = new ArrayList<>();

    static int draw() {
        return deck.get((int) (Math.random() * deck.size()));
    }

    static int total(ArrayList<Integer> hand) {
        int total = 0;
        int aces = 0;
        for (int card : hand) {
            if (card == 0) {
                total += 11;
                aces++;
            } else {
                total += Math.min(card + 1, 10);
            }
        }
        while (total > 21 && aces > 0) {
            total -= 10;
            aces--;
        }
        return total;
    }

    static void show(String name, ArrayList<Integer> hand) {
        System.out.print(name + ": ");
        for (int card : hand) {
            System.out.print(names[card] + " ");
        }
        System.out.println("(" + total(hand) + ")");
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        for (int i = 0; i < 52; i++) {
            deck.add(i / 4);
        }
        ArrayList<Integer> you = new ArrayList<>();
        ArrayList<Integer> dealer = new ArrayList<>();
        you.add(draw());
        you.add(draw());
        dealer.add(draw());
        System.out.println("Dealer: " + names[dealer.get(0)] + " ?");
        show("You", you);
        if (total(you) == 21) {
            System.out.println("Blackjack!");
            System.out.println("You win.");
            return;
        }
        boolean standing = false;
        while (!standing && total(you) <= 21) {
            System.out.print("Hit or stand? ");
            switch (in.nextLine()) {
                case "h":
                    you.add(draw());
                    show("You", you);
                    break;
                case "s":
                    standing = true;
                    break;
                default:
                    System.out.println("Please type h or s.");
            }
        }
        if (total(you) > 21) {
            System.out.println("Bust!");
            System.out.println("You lose.");
            return;
        }
        dealer.add(draw());
        show("Dealer", dealer);
        while (total(dealer) < 17) {
            System.out.println("Dealer hits.");
            dealer.add(draw());
            show("Dealer", dealer);
        }
        if (total(dealer) > 21 || total(you) > total(dealer)) {
            System.out.println("You win.");
        } else if (total(you) == total(dealer)) {
            System.out.println("Push.");
        } else {
            System.out.println("You lose.");
        }
    }
}
