/*
 * Matric Number: Sample 09
 * Userid: sample09
 * Lab: 4
 * Lab Group Number: 4
 * Lab TA's Name: Course staff
 * Lab Session Date: 05 April 2006
 * Lab Session Time: 1400 - 1545
 * Title: Mastermind
 * Purpose: A guessing game for one player.
 */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int main()
{
int c[4],u[4];
int x,b,w;
srand(time(NULL));
c[0]=rand()%8+1;
c[1]=rand()%8+1;
c[2]=rand()%8+1;
c[3]=rand()%8+1;
for(;;)
{
  printf("Enter guess: ");
  scanf("%d",&x);
  if(x==0){
  printf("The answer is: %d%d%d%d\n",c[0],c[1],c[2],c[3]);
  break;}
  u[0]=x/1000;
  u[1]=(x%1000)/100;
  u[2]=(x%100)/10;
  u[3]=x%10;
  b=0;
  w=0;
  //first digit
  if(u[0]==c[0]) b++;
  else if(u[0]==c[1]||u[0]==c[2]||u[0]==c[3]) w++;
  //second digit
  if(u[1]==c[1]) b++;
  else if(u[1]==c[0]||u[1]==c[2]||u[1]==c[3]) w++;
  //third digit
  if(u[2]==c[2]) b++;
  else if(u[2]==c[0]||u[2]==c[1]||u[2]==c[3]) w++;
  //last digit
  if(u[3]==c[3]) b++;
  else if(u[3]==c[0]||u[3]==c[1]||u[3]==c[2]) w++;
  printf("Blacks: %d, whites: %d\n",b,w);
  if(b==4){
  printf("Congratulations, you win!\n");
  break;}
}
return 0;
}
