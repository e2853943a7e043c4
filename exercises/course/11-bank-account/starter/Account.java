/** A bank account. Amounts are in cents, and a balance is never negative. */
public class Account {
    // Add a field for the balance, then complete the four methods.

    public long getBalance() {
        return 0;
    }

    /** Adds a positive amount. Returns whether it did. */
    public boolean deposit(long amount) {
        return false;
    }

    /** Takes out a positive amount that the balance covers. Returns whether it did. */
    public boolean withdraw(long amount) {
        return false;
    }

    /** Moves a positive amount that the balance covers to another account. Returns whether it did. */
    public boolean transferTo(Account other, long amount) {
        return false;
    }
}
