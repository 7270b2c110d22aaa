// Blackjack: a model answer.

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Scanner;

class Blackjack {
    static final List<String> RANKS = List.of("A 2 3 4 5 6 7 8 9 10 J Q K".split(" "));
    static final Scanner INPUT = new Scanner(System.in);

    static int total(List<String> hand) {
        int sum = 0;
        for (String card : hand) {
            sum += Math.min(RANKS.indexOf(card) + 1, 10);
        }
        return hand.contains("A") && sum + 10 <= 21 ? sum + 10 : sum;
    }

    static void show(String who, List<String> hand) {
        System.out.println(who + ": " + String.join(" ", hand) + " (" + total(hand) + ")");
    }

    static boolean wantsACard() {
        while (true) {
            System.out.print("Hit or stand? ");
            String answer = INPUT.next();
            if (answer.equals("h") || answer.equals("s")) {
                return answer.equals("h");
            }
            System.out.println("Please type h or s.");
        }
    }

    /** Plays a round, and returns its last line. */
    static String play(List<String> deck) {
        List<String> player = new ArrayList<>(), dealer = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            player.add(deck.remove(0));
            dealer.add(deck.remove(0));
        }
        System.out.println("Dealer: " + dealer.get(0) + " ?");
        show("You", player);
        if (total(player) == 21) {
            System.out.println("Blackjack!");
            return "You win.";
        }
        while (wantsACard()) {
            player.add(deck.remove(0));
            show("You", player);
            if (total(player) > 21) {
                System.out.println("Bust!");
                return "You lose.";
            }
        }
        show("Dealer", dealer);
        while (total(dealer) < 17) {
            System.out.println("Dealer hits.");
            dealer.add(deck.remove(0));
            show("Dealer", dealer);
        }
        if (total(dealer) > 21 || total(player) > total(dealer)) {
            return "You win.";
        }
        return total(player) == total(dealer) ? "Push." : "You lose.";
    }

    public static void main(String[] args) {
        List<String> deck = new ArrayList<>();
        for (int suit = 0; suit < 4; suit++) {
            deck.addAll(RANKS);
        }
        Collections.shuffle(deck);
        System.out.println(play(deck));
    }
}
