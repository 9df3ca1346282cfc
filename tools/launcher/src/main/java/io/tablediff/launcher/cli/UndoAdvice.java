package io.tablediff.launcher.cli;

import io.tablediff.launcher.Checkout;
import io.tablediff.launcher.nifi.Template;
import io.tablediff.launcher.run.Application;
import io.tablediff.launcher.run.Database;
import io.tablediff.launcher.run.Receipt;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The last lines of a command that wrote rows. The URLs and the settings are as the user typed them. */
record UndoAdvice(Checkout checkout, String sourceUrl, String targetUrl, List<String> settings) {
    /** The last line is a command for a POSIX shell, in any working directory. */
    String on(Receipt receipt) throws IOException {
        Database source = Database.of(sourceUrl, "", "");
        Database target = Database.of(targetUrl, "", "");
        List<String> words = new ArrayList<>(List.of(
                checkout.root().resolve("tablediff").toString(),
                "undo",
                "--source",
                source.url(),
                "--target",
                target.url()));
        // Those that let the repair write, such as a driver or leave to write to a replica, are needed again.
        Template template = Template.read(checkout.template(Application.TEMPLATE));
        for (String setting : settings) {
            if (template.findParameter(setting.split("=", 2)[0]).isPresent()) {
                words.addAll(List.of("--set", setting));
            }
        }
        String name = receipt.undo().getFileName().toString().replaceFirst("\\.jsonl$", "");
        words.addAll(List.of(
                "--out",
                receipt.undo().resolveSibling(name + "-undone").toString(),
                receipt.undo().toString()));
        boolean hadSecrets = Stream.of(source, target)
                .anyMatch(database ->
                        !database.password().isEmpty() || !database.secrets().isEmpty());
        return receipt.describe()
                + (hadSecrets
                        ? " To take them back, put the credentials back into the URLs of:\n"
                        : " To take them back:\n")
                + words.stream().map(UndoAdvice::quoted).collect(Collectors.joining(" "));
    }

    private static String quoted(String word) {
        return word.matches("[\\w./:-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
