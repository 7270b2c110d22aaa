import java.util.Scanner;

public class Main {
    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        int sticks = 21;
        String winner = "";
        System.out.println("Sticks: " + sticks);
        while (sticks > 0) {
            System.out.print("Take: ");
            int take = input.nextInt();
            if (take < 0 || take > 3 || take > sticks) {
                System.out.println("Illegal move.");
            } else {
                sticks -= take;
                winner = "You win!";
                System.out.println("Sticks: " + sticks);
                if (sticks > 0) {
                    int comp = Math.max(1, sticks % 4);
                    sticks -= comp;
                    winner = "Computer wins!";
                    System.out.println("Computer takes " + comp + ".");
                    System.out.println("Sticks: " + sticks);
                }
            }
        }
        System.out.println(winner);
    }
}
