// homework 6
// did not get to the extra credit
#include<stdio.h>
char board[3][3];
void initBoard(){
int a,b,n=1;
for(a=0;a<3;a++)
for(b=0;b<3;b++)
board[a][b]=n++;
}
void printBoard(){
int a,b;
for(a=0;a<3;a++){
for(b=0;b<3;b++){
if(board[a][b]<10) printf("%d\t",(int)board[a][b]);
else printf("%c\t",board[a][b]);
}
printf("\n");
}
printf("\n");
}
void markBoard(int playerNum){
int s,a,b;
printf("it's player #%d's turn. please enter spot: ",playerNum);
scanf("%d",&s);
for(a=0;a<3;a++)
for(b=0;b<3;b++)
if(board[a][b]==s){
if(playerNum==1) board[a][b]='X';
if(playerNum==2) board[a][b]='O';
}
}
int three(char m){
int a;
for(a=0;a<3;a++){
if(board[a][0]==m&&board[a][1]==m&&board[a][2]==m) return 1;
if(board[0][a]==m&&board[1][a]==m&&board[2][a]==m) return 1;
}
return board[1][1]==m&&((board[0][0]==m&&board[2][2]==m)||(board[0][2]==m&&board[2][0]==m));
}
int winnerFound(){
if(three('X')) return 1;
if(three('O')) return 2;
return 0;
}
int main(){
int p=2,left=9,w=0;
initBoard();
printBoard();
while(left>0&&!w){
p=3-p;
markBoard(p);
left--;
printBoard();
w=winnerFound();
}
if(w) printf("player %d wins!!!\n",w);
else printf("cats game\n");
}
