package io.tablediff.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tablediff.io.Json;
import io.tablediff.model.DiffException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TypedInputTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "a,s.b c",
                " a , s . \"b c\" , ",
                "a\r\n\r\n`s`.`b c`\r\n",
                "'a'; [s].[b c];",
                "\ufeffa\t\u00a0s.\u201cb c\u201d"
            })
    void listsForgiveHowTheyAreTyped(String typed) {
        assertThat(NameList.parse(typed))
                .map(entry -> entry.name().parts())
                .containsExactly(List.of("a"), List.of("s", "b c"));
    }

    @Test
    void quotesKeepSeparatorsAndDoubledQuotes() {
        assertThat(NameList.parse("\"a,\"\"b\".c -> d"))
                .containsExactly(new NameList.Entry(
                        new NamePattern(List.of("a,\"b", "c")), new NamePattern(List.of("d")), false));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"a", "a ->", "a..b", "!"})
    void brokenListIsRefused(String typed) {
        assertThatThrownBy(() -> NameList.parse(typed))
                .isInstanceOf(DiffException.class)
                .hasMessageContaining(typed);
    }

    @Test
    void nameThatDiffersOnlyInCaseFromTwoIsAmbiguous() {
        assertThat(NamePattern.find("Ab", List.of("ab", "Ab"), name -> name)).contains("Ab");
        assertThatThrownBy(() -> NamePattern.find("AB", List.of("ab", "Ab"), name -> name))
                .hasMessageContaining("ambiguous");
    }

    @Test
    void castIsNoSectionHeading() {
        assertThat(SqlConditions.sections("v::int > 1\norders: a = ':'\n AND b"))
                .map(section -> section.table() + "|" + section.text().strip())
                .containsExactly("null|v::int > 1", "orders|a = ':'\n AND b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1 = 1) OR (1 = 1", "1 = 1; DELETE FROM t"})
    void conditionCannotLeaveItsBrackets(String typed) {
        assertThatThrownBy(() -> SqlConditions.enclose(typed)).hasMessageContaining("Not a single SQL condition");
        assertThat(SqlConditions.enclose("where v = '" + typed + "' -- why;"))
                .isEqualTo("(v = '" + typed + "' -- why\n)");
    }

    @Test
    void jsonPastTheNestingLimitIsRefused() {
        assertThatThrownBy(() -> Json.canonical("[".repeat(1_001) + "]".repeat(1_001)))
                .hasMessageContaining("limit");
    }
}
