/* A bank account with a menu: a model answer. */

#include <stdio.h>

/* Money is kept in cents, since binary fractions cannot hold 0.10 exactly. */
long read_cents(void)
{
    double amount = 0;

    printf("Amount: ");
    if (scanf("%lf", &amount) != 1) {
        return 0;
    }
    return (long)(amount * 100 + 0.5);
}

int main(void)
{
    long balance = 0;
    int choice;

    for (;;) {
        printf("1) Deposit  2) Withdraw  3) Quit: ");
        if (scanf("%d", &choice) != 1 || choice == 3) {
            break;
        }
        if (choice == 1) {
            balance += read_cents();
        } else if (choice == 2) {
            long cents = read_cents();

            if (cents > balance) {
                printf("Insufficient funds.\n");
                continue;
            }
            balance -= cents;
        } else {
            printf("No such choice.\n");
            continue;
        }
        printf("Balance: %.2f\n", balance / 100.0);
    }
    printf("Goodbye.\n");
    return 0;
}
