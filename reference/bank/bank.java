// A bank account with a menu: a model answer.

import java.util.Scanner;

class Bank {
    // Money is kept in cents, since binary fractions cannot hold 0.10 exactly.
    static long readCents(Scanner in) {
        System.out.print("Amount: ");
        return Math.round(in.nextDouble() * 100);
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        long balance = 0;

        while (true) {
            System.out.print("1) Deposit  2) Withdraw  3) Quit: ");
            int choice = in.nextInt();
            if (choice == 3) {
                break;
            }
            if (choice == 1) {
                balance += readCents(in);
            } else if (choice == 2) {
                long cents = readCents(in);
                if (cents > balance) {
                    System.out.println("Insufficient funds.");
                    continue;
                }
                balance -= cents;
            } else {
                System.out.println("No such choice.");
                continue;
            }
            System.out.printf("Balance: %.2f%n", balance / 100.0);
        }
        System.out.println("Goodbye.");
    }
}
