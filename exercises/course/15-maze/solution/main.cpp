#include <iostream>
#include <queue>
#include <string>
#include <vector>

struct Square {
    int row;
    int column;
};

int shortest_path(const std::vector<std::string>& maze, Square start) {
    const int rows = maze.size();
    const int columns = maze[0].size();
    const Square steps[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

    std::vector<std::vector<int>> distance(rows, std::vector<int>(columns, -1));
    std::queue<Square> waiting;
    distance[start.row][start.column] = 0;
    waiting.push(start);

    while (!waiting.empty()) {
        const Square here = waiting.front();
        waiting.pop();
        if (maze[here.row][here.column] == 'E') {
            return distance[here.row][here.column];
        }
        for (const Square& step : steps) {
            const int row = here.row + step.row;
            const int column = here.column + step.column;
            const bool inside = row >= 0 && row < rows && column >= 0 && column < columns;
            if (inside && maze[row][column] != '#' && distance[row][column] == -1) {
                distance[row][column] = distance[here.row][here.column] + 1;
                waiting.push({row, column});
            }
        }
    }
    return -1;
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
