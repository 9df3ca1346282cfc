package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.launcher.Checkout;
import io.tablediff.launcher.Folders;
import io.tablediff.launcher.run.ResultFolder;
import io.tablediff.testkit.Engine;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReleaseIT {
    @Test
    void theNarCreditsWhatItBundles() throws IOException {
        try (FileSystem nar = FileSystems.newFileSystem(SharedSandbox.CHECKOUT.nar())) {
            String notice = Files.readString(nar.getPath("META-INF/NOTICE"));

            assertThat(Files.readString(nar.getPath("META-INF/LICENSE"))).contains("Apache License");
            assertThat(Folders.list(nar.getPath("META-INF/bundled-dependencies"), "*.jar"))
                    .extracting(jar -> jar.getFileName().toString().replaceFirst("-\\d.*", ""))
                    .filteredOn(name -> !name.equals("nifi-tablediff-processors"))
                    .isNotEmpty()
                    .allSatisfy(name -> assertThat(notice).containsPattern("[( ]" + name + "[,)]"));
        }
    }

    @Test
    void theNarHasDetailsOfEachComponent() throws IOException {
        try (FileSystem nar = FileSystems.newFileSystem(SharedSandbox.CHECKOUT.nar())) {
            assertThat(Folders.list(nar.getPath("META-INF/docs/additional-details"), "*"))
                    .hasSize(6)
                    .allMatch(folder -> Files.exists(folder.resolve("additionalDetails.md")));
            assertThat(Files.readString(nar.getPath("META-INF/docs/extension-manifest.xml")))
                    .contains("<useCase>", "<multiProcessorUseCase>", "tablediff.status");
        }
    }

    @Test
    @Tag("slow")
    void aNarBuiltFromACloneCompares(@TempDir Path folder) throws IOException {
        Path clone = folder.resolve("clone");
        Programs.run(
                folder, "git", "clone", SharedSandbox.CHECKOUT.root().toUri().toString(), clone.toString());
        Programs.run(clone, "mvn", "--batch-mode", "-Dmaven.test.skip", "-pl", "nifi-tablediff-nar", "-am", "package");

        try (Pair pair = Pair.workedExample(Engine.POSTGRESQL);
                SeparateNiFi nifi = SeparateNiFi.start(folder.resolve("server"), new Checkout(clone).nar())) {
            ResultFolder results = nifi.compare(pair, "Tables=words");

            assertThat(results.report()).content().contains("3 differences found");
        }
    }
}
