package io.tablediff.launcher.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatabaseTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://db/shop?password=a%26b          | jdbc:postgresql://db/shop          | me  | a&b
            jdbc:postgresql://db/shop?PASSWORD=x&ssl=true     | jdbc:postgresql://db/shop?ssl=true | me  | x
            jdbc:mysql://db/shop?user=ann&password=x&a=b      | jdbc:mysql://db/shop?user=ann&a=b  | me  | x
            jdbc:mysql://ann:p%40ss@db:3306/shop              | jdbc:mysql://db:3306/shop          | ann | p@ss
            jdbc:mariadb://db/shop?password=a%26b             | jdbc:mariadb://db/shop             | me  | a%26b
            jdbc:sqlserver://db;password={a;b};encrypt=true   | jdbc:sqlserver://db;encrypt=true   | me  | a;b
            jdbc:oracle:thin:ann/x@db:1521:shop               | jdbc:oracle:thin:@db:1521:shop     | ann | x
            jdbc:hsqldb:/data/shop;password=x                 | jdbc:hsqldb:/data/shop             | me  | x
            jdbc:postgresql://db:5432/shop?user=ann@corp      | jdbc:postgresql://db:5432/shop?user=ann@corp | me | given
            """)
    void movesThePasswordOutOfTheUrl(String typed, String url, String user, String password) {
        Database database = Database.of(typed, "me", "given");

        assertThat(new String[] {database.url(), database.user(), database.password()})
                .containsExactly(url, user, password);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            jdbc:sqlite:shop.db,           jdbc:sqlite:HERE/shop.db,           true
            jdbc:hsqldb:file:./shop;a=b:c, jdbc:hsqldb:file:HERE/./shop;a=b:c, true
            jdbc:duckdb:/data/shop,        jdbc:duckdb:/data/shop,             true
            jdbc:hsqldb:file:/data/shop,   jdbc:hsqldb:file:/data/shop,        true
            jdbc:hsqldb:mem:shop,          jdbc:hsqldb:mem:shop,               true
            jdbc:sqlite::memory:,          jdbc:sqlite::memory:,               true
            jdbc:hsqldb:hsql://db/shop,    jdbc:hsqldb:hsql://db/shop,         false
            jdbc:postgresql://db/shop,     jdbc:postgresql://db/shop,          false
            """)
    void anchorsRelativeFiles(String typed, String url, boolean embedded) {
        Database database = Database.of(typed, "", "");

        assertThat(database.url())
                .isEqualTo(url.replace("HERE", Path.of("").toAbsolutePath().toString()));
        assertThat(database.isEmbedded()).isEqualTo(embedded);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://db/shop?sslpassword=a%26b&password=x | jdbc:postgresql://db/shop | {sslpassword=a&b}
            jdbc:mysql://ann:x@db/shop?password2=y&a=b             | jdbc:mysql://db/shop?a=b  | {password2=y}
            jdbc:mariadb://db/?keyStorePassword=k&keyPassword=y    | jdbc:mariadb://db/        | {keyPassword=y, keyStorePassword=k}
            jdbc:sqlserver://db;accessToken={a;}}b};a=b            | jdbc:sqlserver://db;a=b   | {accessToken=a;}b}
            jdbc:mysql://db/?passwordCharacterEncoding=UTF-8       | jdbc:mysql://db/?passwordCharacterEncoding=UTF-8 | {}
            """)
    void movesOtherSecretsOutOfTheUrl(String typed, String url, String secrets) {
        Database database = Database.of(typed, "", "");

        assertThat(database.url()).isEqualTo(url);
        assertThat(database.secrets()).hasToString(secrets);
    }

    @Test
    void refusesASecretThatItCannotMove() {
        assertThatThrownBy(() -> Database.of("jdbc:mysql://(host=db,password=hunter2)/shop", "", ""))
                .hasMessageContaining("plain text")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void refusesOtherUrlsWithoutRepeatingThem() {
        assertThatThrownBy(() -> Database.of("postgres://ann:hunter2@db/shop", "", ""))
                .hasMessageContaining("starts with jdbc:")
                .hasMessageNotContaining("hunter2");
    }
}
