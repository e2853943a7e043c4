#include <iostream>
#include <queue>
#include <string>
#include <vector>

struct Square {
    int row;
    int column;
};

int shortest_path(const std::vector<std::string>& maze, Square start) {
    // This looks at the start alone. Search outwards from it.
    return maze[start.row][start.column] == 'E' ? 0 : -1;
}

int main() {
    int rows = 0;
    int columns = 0;
    std::cin >> rows >> columns;

    std::vector<std::string> maze(rows);
    Square start{0, 0};
    for (int row = 0; row < rows; row++) {
        std::cin >> maze[row];
        for (int column = 0; column < columns; column++) {
            if (maze[row][column] == 'S') {
                start = {row, column};
            }
        }
    }

    std::cout << shortest_path(maze, start) << '\n';
}
