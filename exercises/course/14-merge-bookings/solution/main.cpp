#include <algorithm>
#include <iostream>
#include <vector>

struct Period {
    int start;
    int end;
};

std::vector<Period> merge_bookings(std::vector<Period> bookings) {
    std::sort(bookings.begin(), bookings.end(),
              [](const Period& a, const Period& b) { return a.start < b.start; });

    std::vector<Period> busy;
    for (const Period& booking : bookings) {
        if (!busy.empty() && booking.start <= busy.back().end) {
            busy.back().end = std::max(busy.back().end, booking.end);
        } else {
            busy.push_back(booking);
        }
    }
    return busy;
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
