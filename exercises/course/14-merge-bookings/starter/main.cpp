#include <algorithm>
#include <iostream>
#include <vector>

struct Period {
    int start;
    int end;
};

std::vector<Period> merge_bookings(std::vector<Period> bookings) {
    // Replace this line with your own code.
    return bookings;
}

int main() {
    int n = 0;
    std::cin >> n;
    std::vector<Period> bookings(n);
    for (Period& booking : bookings) {
        std::cin >> booking.start >> booking.end;
    }

    std::vector<Period> busy = merge_bookings(bookings);
    std::cout << busy.size() << '\n';
    for (const Period& period : busy) {
        std::cout << period.start << ' ' << period.end << '\n';
    }
}
