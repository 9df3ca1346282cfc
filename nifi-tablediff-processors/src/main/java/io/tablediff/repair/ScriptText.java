package io.tablediff.repair;

import com.google.common.base.CharMatcher;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Syntax;
import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Prints a script's statements and comments, with values as literals. */
final class ScriptText {
    private static final int BUFFER_BYTES = 64 << 10;

    private final Writer out;

    ScriptText(OutputStream out) {
        this.out = new BufferedWriter(
                new OutputStreamWriter(new BufferedOutputStream(out, BUFFER_BYTES), StandardCharsets.UTF_8));
    }

    void statement(Syntax syntax, Sql statement) {
        render(syntax, statement, UnaryOperator.identity());
        print(";\n");
    }

    /** A statement that must not run, after the reason. */
    void heldBack(Syntax syntax, String reason, Stream<Sql> statements) {
        print("-- " + oneLine(reason) + ": ");
        statements.forEach(statement -> render(syntax, Sql.of(statement, ";"), ScriptText::oneLine));
        print("\n");
    }

    void comment(String text) {
        print("-- " + oneLine(text) + "\n");
    }

    void flush() throws IOException {
        out.flush();
    }

    /** Small pieces are gathered, which is quicker. A statement with large values is never held whole. */
    private void render(Syntax syntax, Sql statement, UnaryOperator<String> filter) {
        StringBuilder gathered = new StringBuilder();
        statement.render(syntax::literal, piece -> {
            if (gathered.length() + piece.length() < BUFFER_BYTES) {
                gathered.append(piece);
            } else {
                print(filter.apply(gathered.toString()));
                print(filter.apply(piece));
                gathered.setLength(0);
            }
        });
        print(filter.apply(gathered.toString()));
    }

    /** A line break in a name or value would end a comment and make the rest run. */
    private static String oneLine(String text) {
        return CharMatcher.javaIsoControl().replaceFrom(text, ' ');
    }

    private void print(String text) {
        try {
            out.write(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
