package grader;

import java.io.ByteArrayOutputStream;
import java.io.IOError;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Takes the place of java.io.Console, which goes round System.in and, in some JDKs, edits lines. */
public final class Console implements java.io.Flushable {
    static volatile boolean isAvailable;

    public String readLine() {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        try {
            for (int one; (one = System.in.read()) != '\n'; line.write(one)) {
                if (one < 0) {
                    return line.size() == 0 ? null : line.toString(charset());
                }
            }
        } catch (IOException error) {
            throw new IOError(error);
        }
        return line.toString(charset());
    }

    public String readLine(String prompt, Object... values) {
        return printf(prompt, values).readLine();
    }

    /** It ends the line itself, since the Enter is not echoed. */
    public char[] readPassword() {
        String line = readLine();
        System.out.println();
        return line == null ? null : line.toCharArray();
    }

    public char[] readPassword(String prompt, Object... values) {
        return printf(prompt, values).readPassword();
    }

    public Console printf(String format, Object... values) {
        System.out.printf(format, values);
        return this;
    }

    public Console format(String format, Object... values) {
        return printf(format, values);
    }

    public Console printf(Locale locale, String format, Object... values) {
        System.out.printf(locale, format, values);
        return this;
    }

    public Console format(Locale locale, String format, Object... values) {
        return printf(locale, format, values);
    }

    public String readLine(Locale locale, String prompt, Object... values) {
        return printf(locale, prompt, values).readLine();
    }

    public char[] readPassword(Locale locale, String prompt, Object... values) {
        return printf(locale, prompt, values).readPassword();
    }

    public PrintWriter writer() {
        return new PrintWriter(System.out, true, charset()) {
            @Override
            public void write(String text, int start, int size) {
                System.out.print(text.substring(start, start + size));
            }
        };
    }

    public Reader reader() {
        return new InputStreamReader(System.in, charset());
    }

    public Charset charset() {
        return StandardCharsets.UTF_8;
    }

    public boolean isTerminal() {
        return true;
    }

    @Override
    public void flush() {
        System.out.flush();
    }
}
