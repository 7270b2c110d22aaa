// A pyramid: a model answer.

import java.util.Scanner;

class Pyramid {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int height;

        do {
            System.out.print("Height: ");
            height = in.nextInt();
        } while (height < 1 || height > 8);

        for (int row = 1; row <= height; row++) {
            System.out.println(" ".repeat(height - row) + "#".repeat(2 * row - 1));
        }
    }
}
