import java.util.Scanner;

/** What is slow in compiling so little is setting out, which javac must do a few times to do fast. */
public class Small {
    public static void main(String[] args) {
        System.out.println("Twice: " + 2 * new Scanner(System.in).nextInt());
    }
}
