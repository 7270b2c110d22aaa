#include <stdio.h>

char board[3][3];

/* ---------- set up ---------- */
void initBoard(void){
  int r,c;
  for(r=0;r<3;r++) for(c=0;c<3;c++) board[r][c]=1+c+r*3;
}

/* ---------- output ---------- */
void printBoard(void){
  int r,c;
  for(r=0;r<3;r++){
    for(c=0;c<3;c++){
      switch(board[r][c]){
        case 'X': printf(" X "); break;
        case 'O': printf(" O "); break;
        default: printf(" %d ",(int)board[r][c]);
      }
      if(c!=2) printf("|");
    }
    printf(r!=2 ? "\n===+===+===\n" : "\n");
  }
}

/* ---------- input ---------- */
void markBoard(int playerNum){
  int where;
  printf("it's player #%d's turn. please enter spot: ",playerNum);
  scanf("%d",&where);
  board[(where-1)/3][(where+2)%3]=(playerNum==1)?'X':'O';
}

/* ---------- who won ---------- */
int winnerFound(void){
  int r,p;
  char marks[2]={'X','O'};
  for(p=0;p<2;p++){
    char k=marks[p];
    for(r=0;r<3;r++){
      if(board[r][0]==k && board[r][1]==k && board[r][2]==k) return p+1;
      if(board[0][r]==k && board[1][r]==k && board[2][r]==k) return p+1;
    }
    if(board[0][0]==k && board[1][1]==k && board[2][2]==k) return p+1;
    if(board[2][0]==k && board[1][1]==k && board[0][2]==k) return p+1;
  }
  return 0;
}

int main(void){
  int active=1,done=0,n;
  initBoard();
  printBoard();
  for(n=0;n<9 && !done;n++){
    markBoard(active);
    printBoard();
    done=winnerFound();
    /* next player */
    if(active==1) active=2;
    if(active==2) active=1;
  }
  if(done) printf("player %d wins!!!\n",done);
  return 0;
}
