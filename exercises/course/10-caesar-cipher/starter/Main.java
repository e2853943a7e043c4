import java.util.Scanner;

public class Main {
    static char shiftLetter(char c, int shift) {
        // Replace this line with your own code.
        return c;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int shift = Integer.parseInt(in.nextLine().trim());
        String message = in.nextLine();

        StringBuilder shifted = new StringBuilder();
        for (char c : message.toCharArray()) {
            shifted.append(shiftLetter(c, shift));
        }
        System.out.println(shifted);
    }
}
