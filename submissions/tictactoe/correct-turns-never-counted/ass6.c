/* assignment 6: tic-tac-toe for two people */

#include <stdio.h>

char board[3][3];

/* number the squares */
void initBoard( void ) {
  int row, col;
  for ( row=0; row<3; row++ )
    for ( col=0; col<3; col++ )
      board[row][col] = 3*row + col + 1;
}

/* draw the squares with lines between them */
void printBoard( void ) {
  int row, col;
  for ( row=0; row<3; row++ ) {
    for ( col=0; col<3; col++ ) {
      if (( board[row][col] >= 1 ) && ( board[row][col] <= 9 ))
        printf( " %d ",(int)board[row][col] );
      else
        printf( " %c ",(char)board[row][col] );
      if ( col < 2 )
        printf( "|" );
    }
    printf( "\n" );
    if ( row < 2 )
      printf( "---+---+---\n" );
  }
}

/* ask for a square and fill it in */
void markBoard( int who ) {
  int spot;
  printf( "it's player #%d's turn. please enter spot: ",who );
  scanf( "%d",&spot );
  if ( who == 1 )
    board[(spot-1)/3][(spot-1)%3] = 'X';
  else
    board[(spot-1)/3][(spot-1)%3] = 'O';
}

/* look for three the same */
int winnerFound( void ) {
  int k;
  char found = ' ';
  for ( k=0; k<3; k++ ) {
    if (( board[k][0] == board[k][1] ) && ( board[k][1] == board[k][2] ))
      found = board[k][0];
    if (( board[0][k] == board[1][k] ) && ( board[1][k] == board[2][k] ))
      found = board[0][k];
  }
  if ((( board[0][0] == board[1][1] ) && ( board[1][1] == board[2][2] )) ||
      (( board[0][2] == board[1][1] ) && ( board[1][1] == board[2][0] )))
    found = board[1][1];
  switch ( found ) {
    case 'X': return 1;
    case 'O': return 2;
    default:  return 0;
  }
}

int main() {
  int up = 1, played = 0, result;
  initBoard();
  printBoard();
  do {
    markBoard( up );
    printBoard();
    result = winnerFound();
    up = up % 2 + 1;
  } while ( !result && played != 9 );
  if ( result )
    printf( "player %d wins!!!\n",result );
  return 0;
}
