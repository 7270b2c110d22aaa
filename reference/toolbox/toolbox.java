public class Toolbox {
    static boolean is_leap(int year) {
        return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    }

    static int digit_sum(int n) {
        return n == 0 ? 0 : Math.abs(n % 10) + digit_sum(n / 10);
    }

    static int count_vowels(String text) {
        return text.replaceAll("(?i)[^aeiou]", "").length();
    }

    static void countdown(int n) {
        for (; n > 0; n--) {
            System.out.println(n);
        }
        System.out.println("Go!");
    }
}
