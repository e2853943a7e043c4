import java.io.*;
import java.util.*;

/** Has what students' programs usually have, for javac to rehearse on. */
public class Usual {
    enum Suit { CLUBS, HEARTS }

    interface Shape { double area(); }

    record Square(double side) implements Shape {
        @Override public double area() { return side * side; }
    }

    public static void main(String[] args) throws IOException {
        Scanner in = new Scanner(System.in);
        int[] numbers = new int[in.nextInt()];
        long sum = 0;
        try (BufferedReader reader = new BufferedReader(new InputStreamReader(System.in))) {
            for (int i = 0; i < numbers.length; i++) sum += numbers[i] = Integer.parseInt(reader.readLine());
        } catch (NumberFormatException e) {
            System.out.println("Not a number: " + e.getMessage());
        }
        List<Integer> list = new ArrayList<>();
        for (int n : numbers) list.add(Math.max(n, 0));
        list.sort((a, b) -> b - a);
        Map<String, Integer> counts = new HashMap<>();
        while (in.hasNext()) counts.merge(in.next(), 1, Integer::sum);
        switch (Suit.values()[list.size() % 2]) {
            case CLUBS: System.out.printf("%5.2f%n", new Square(sum).area()); break;
            default: System.out.println(sum > 0 ? counts : new StringBuilder().append(sum));
        }
    }
}
