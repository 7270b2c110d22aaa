"""A timer in another thread goes off when it would at home, and a thread that is waited for takes no time."""

import pytest
from support import DOUBLING_SPEC, HEADERS, grade, need, not_passed, write_spec

PYTHON = """
import threading, time
def give_up():
    time.sleep(60)
    print("Too slow")
worker = threading.Thread(target=time.sleep, args=[60])
worker.start()
worker.join()
threading.Thread(target=give_up, daemon=True).start()
n, found = int(input("n? ")), []
threading.Timer(0.01, lambda: found.append(2 * n)).start()
time.sleep(0.3)
print(found[0])
"""
C = """#include <pthread.h>
void *give_up(void *unused) { sleep(60); puts("Too slow"); exit(0); }
void *work(void *unused) { sleep(60); return NULL; }
int main(void) {
    pthread_t worker, timer; int n;
    pthread_create(&worker, NULL, work, NULL); pthread_join(worker, NULL);
    pthread_create(&timer, NULL, give_up, NULL);
    usleep(20000); printf("n? "); scanf("%d", &n); printf("%d\\n", 2 * n);
}
"""
JAVA = """public class P { public static void main(String[] all) throws Exception {
    Thread worker = new Thread(() -> { try { Thread.sleep(60000); } catch (InterruptedException e) { } });
    worker.start();
    worker.join();
    Thread timer = new Thread(() -> {
        try { Thread.sleep(60000); System.out.println("Too slow"); } catch (InterruptedException e) { }
    });
    timer.start();
    Thread.sleep(20);
    System.out.print("n? ");
    System.out.println(2 * new java.util.Scanner(System.in).nextInt());
    timer.interrupt();
} }
"""


@pytest.mark.parametrize(
    ("tool", "name", "source"),
    [("python3", "p.py", PYTHON), ("gcc", "p.c", HEADERS + C), ("javac", "P.java", JAVA)],
    ids=["python", "c", "java"],
)
def test_a_timer_does_not_go_off_early(tool, name, source, tmp_path):
    need(tool)
    spec = write_spec(tmp_path, DOUBLING_SPEC, "languages: [c, java, python]")
    assert not_passed(grade(spec, source, name)) == {}
