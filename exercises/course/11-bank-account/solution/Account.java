/** A bank account. Amounts are in cents, and a balance is never negative. */
public class Account {
    private long balance;

    public long getBalance() {
        return balance;
    }

    /** Adds a positive amount. Returns whether it did. */
    public boolean deposit(long amount) {
        if (amount <= 0) {
            return false;
        }
        balance += amount;
        return true;
    }

    /** Takes out a positive amount that the balance covers. Returns whether it did. */
    public boolean withdraw(long amount) {
        if (amount <= 0 || amount > balance) {
            return false;
        }
        balance -= amount;
        return true;
    }

    /** Moves a positive amount that the balance covers to another account. Returns whether it did. */
    public boolean transferTo(Account other, long amount) {
        return other != this && withdraw(amount) && other.deposit(amount);
    }
}
