import java.util.HashMap;
import java.util.Map;
import java.util.Scanner;

public class Main {
    private static final Map<String, Account> accounts = new HashMap<>();

    private static Account account(String name) {
        return accounts.computeIfAbsent(name, unused -> new Account());
    }

    private static void report(boolean done) {
        System.out.println(done ? "ok" : "refused");
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        while (in.hasNext()) {
            String command = in.next();
            switch (command) {
                case "deposit" -> report(account(in.next()).deposit(in.nextLong()));
                case "withdraw" -> report(account(in.next()).withdraw(in.nextLong()));
                case "transfer" -> report(account(in.next()).transferTo(account(in.next()), in.nextLong()));
                case "balance" -> System.out.println(account(in.next()).getBalance());
                case "end" -> {
                    return;
                }
                default -> System.out.println("unknown command: " + command);
            }
        }
    }
}
