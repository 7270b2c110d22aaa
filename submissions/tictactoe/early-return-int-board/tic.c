#include <stdio.h>

int board[3][3]; //the game board

void initBoard() {
	int x, y, counter = 0;
	for(x = 0; x < 3; x++) {
		for(y = 0; y < 3; y++) {
			counter = counter + 1;
			board[x][y] = counter;
		}
	}
}

void printBoard() {
	int x, y;
	printf("-------------\n");
	for(x = 0; x < 3; x++) {
		for(y = 0; y < 3; y++) {
			if(board[x][y] == 'X' || board[x][y] == 'O') {
				printf("| %c ", (char)board[x][y]);
			}
			else {
				printf("| %d ", board[x][y]);
			}
		}
		printf("|\n-------------\n");
	}
}

void markBoard(int playerNum) {
	int place, x = 0;
	printf("it's player #%d's turn. please enter spot: ", playerNum);
	scanf("%d", &place);
	while(place > 3) { //go down a row
		place = place - 3;
		x++;
	}
	if(playerNum == 1) {
		board[x][place - 1] = 'X';
	}
	else {
		board[x][place - 1] = 'O';
	}
}

int toPlayer(int mark) {
	if(mark == 'X') {
		return 1;
	}
	return 2;
}

int winnerFound() {
	int x;
	if(board[0][0] == board[1][1] && board[0][0] == board[2][2]) {
		return toPlayer(board[1][1]);
	}
	if(board[0][2] == board[1][1] && board[0][2] == board[2][0]) {
		return toPlayer(board[1][1]);
	}
	for(x = 0; x < 3; x++) {
		if(board[x][0] == board[x][1] && board[x][0] == board[x][2]) {
			return toPlayer(board[x][0]);
		}
		else if(board[0][x] == board[1][x] && board[0][x] == board[2][x]) {
			return toPlayer(board[0][x]);
		}
		else {
			return 0;
		}
	}
}

int main() {
	int rounds = 0, gameOver = 0;
	initBoard();
	printBoard();
	while(gameOver == 0) {
		markBoard(rounds % 2 + 1);
		printBoard();
		rounds = rounds + 1;
		gameOver = winnerFound();
		if(gameOver != 0) {
			printf("player %d wins!!!\n", gameOver);
		}
		if(rounds == 9) {
			gameOver = 1;
		}
	}
	return 0;
}
