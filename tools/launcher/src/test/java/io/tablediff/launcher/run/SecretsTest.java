package io.tablediff.launcher.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            at jdbc:postgresql://db/shop?sslpassword=x&ssl=true | at jdbc:postgresql://db/shop?sslpassword=***&ssl=true
            at jdbc:mysql://ann:x@db/shop                       | at jdbc:mysql://ann:***@db/shop
            at jdbc:oracle:thin:ann/x@db:1521:shop              | at jdbc:oracle:thin:ann/***@db:1521:shop
            the word 'a.b' is no table of jdbc:mysql://db:3306/ | the word '***' is no table of jdbc:mysql://db:3306/
            the schema.body stays                               | the schema.body stays
            """)
    void hidesPasswords(String message, String hidden) {
        assertThat(new Secrets(List.of("a.b", "")).hide(message)).isEqualTo(hidden);
    }
}
