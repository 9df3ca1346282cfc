package io.tablediff.bench;

import java.util.List;
import java.util.Locale;
import picocli.CommandLine;

/** Enum constants as the command line and the table spell them. */
final class Names {
    private Names() {}

    static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static <E extends Enum<E>> E parse(Class<E> type, String typed) {
        List<E> constants = List.of(type.getEnumConstants());
        return constants.stream()
                .filter(constant -> of(constant).equalsIgnoreCase(typed.strip().replace('_', '-')))
                .findFirst()
                .orElseThrow(() -> new CommandLine.TypeConversionException("'" + typed + "' is not one of "
                        + constants.stream().map(Names::of).toList()));
    }
}
