/*
  Matric Number: Sample 02
  Userid: sample02
  Lab: 4
  Lab Group Number: 3
  Lab TA's Name: Course staff
  Lab Session Date: 04/04/2006
  Lab Session Time: 0800 - 0945
  Title: Lab 4 - Mastermind
  Purpose: Practice with arrays and random numbers.
*/

#include<stdio.h>
#include<stdlib.h>
#include<time.h>

int allowed(int n)
{
	while(n>0)
	{
		if(n%10==0 || n%10==9) return 0;
		n=n/10;
	}
	return 1;
}

int main()
{
	int ans,num,a[4],g[4],i,j,b,w;
	srand(time(0));
	do{
		ans=1111+rand()%7778;
	}while(!allowed(ans));

	do{
		printf("Enter guess: ");
		scanf("%d",&num);
		if(num==0) break;
		a[0]=ans/1000; a[1]=ans/100%10; a[2]=ans/10%10; a[3]=ans%10;
		g[0]=num/1000; g[1]=num/100%10; g[2]=num/10%10; g[3]=num%10;
		b=0;w=0;
		for(i=0;i<4;i++)
			if(a[i]==g[i]){ b++; a[i]=-1; g[i]=-2; }   /* cross them out */
		for(i=0;i<4;i++)
			for(j=0;j<4;j++)
				if(g[i]==a[j]){ w++; a[j]=-1; g[i]=-2; }
		printf("Blacks: %d, whites: %d\n",b,w);
	}while(num!=ans);

	if(num==0) printf("The answer is: %d\n",ans);
	else printf("Congratulations, you win!\n");
	return 0;
}
