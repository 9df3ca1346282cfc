package io.tablediff.nifi;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.primitives.Ints;
import io.tablediff.engine.DiffEngine;
import io.tablediff.io.Json;
import io.tablediff.model.DiffException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.processor.util.StandardValidators;
import org.apache.nifi.util.FormatUtils;
import org.jspecify.annotations.Nullable;

/** Declares and reads properties. One function both validates and parses a value, and a blank value is unset. */
final class Descriptors {
    static final PropertyDescriptor SERVICE = service(
                    "TableDiff Service",
                    "The service that names the two databases and holds the run. All processors of a flow use the same.",
                    ComparisonService.class)
            .required(true)
            .build();

    private static final int LONGEST_SHOWN_VALUE = 2_000;

    private Descriptors() {}

    /** What the processor's service holds. */
    static DiffEngine engine(PropertyContext context) {
        return context.getProperty(SERVICE)
                .asControllerService(ComparisonService.class)
                .engine();
    }

    static PropertyDescriptor.Builder service(
            String name, String description, Class<? extends ControllerService> type) {
        return new PropertyDescriptor.Builder()
                .name(name)
                .description(description)
                .identifiesControllerService(type);
    }

    static PropertyDescriptor.Builder optional(String name, String description, Function<String, ?> parser) {
        return new PropertyDescriptor.Builder()
                .name(name)
                .description(description)
                .addValidator((subject, input, context) -> {
                    ValidationResult.Builder result = new ValidationResult.Builder()
                            .subject(subject)
                            .input(input)
                            .valid(true);
                    try {
                        boolean later = context.isExpressionLanguageSupported(subject)
                                && context.isExpressionLanguagePresent(input);
                        if (input != null && !input.isBlank() && !later) {
                            requireNonNull(parser.apply(input.strip()));
                        }
                    } catch (DiffException | IllegalArgumentException | DateTimeException e) {
                        result.valid(false).explanation(e.getMessage());
                    }
                    return result.build();
                });
    }

    static PropertyDescriptor.Builder required(
            String name, String description, @Nullable String defaultValue, Function<String, ?> parser) {
        return optional(name, description, parser)
                .required(true)
                .defaultValue(defaultValue)
                .addValidator(StandardValidators.NON_BLANK_VALIDATOR);
    }

    static PropertyDescriptor.Builder flag(String name, String description, boolean defaultValue) {
        return new PropertyDescriptor.Builder()
                .name(name)
                .description(description)
                .required(true)
                .allowableValues("true", "false")
                .defaultValue(Boolean.toString(defaultValue));
    }

    static boolean isOn(PropertyContext context, PropertyDescriptor flag) {
        return Boolean.parseBoolean(text(context, flag));
    }

    static String text(PropertyContext context, PropertyDescriptor property) {
        return Strings.nullToEmpty(context.getProperty(property).getValue()).strip();
    }

    /** The properties that are not at their default, for the summary. A service's id would tell a reader nothing. */
    static Map<String, String> changed(List<PropertyDescriptor> properties, PropertyContext context) {
        return properties.stream()
                .filter(property -> property.getControllerServiceDefinition() == null)
                .filter(property -> !text(context, property).isEmpty()
                        && !text(context, property).equals(property.getDefaultValue()))
                .collect(Collectors.toMap(PropertyDescriptor::getName, property -> abridge(text(context, property))));
    }

    /** A long value ends in its fingerprint, so that a change to its end still shows. */
    static String abridge(String value) {
        return Ascii.truncate(value, LONGEST_SHOWN_VALUE, "... (" + Json.fingerprint(value) + ")");
    }

    static <T> Optional<T> value(PropertyContext context, PropertyDescriptor property, Function<String, T> parser) {
        return Optional.of(text(context, property))
                .filter(text -> !text.isEmpty())
                .map(parser);
    }

    /** Takes 50000, 50,000, 50_000 and 50 000. */
    static int count(String text) {
        Integer count =
                text.matches("\\d{1,3}([,_\\h]\\d{3})*|\\d+") ? Ints.tryParse(text.replaceAll("\\D", "")) : null;
        if (count == null || count < 1) {
            throw new DiffException("it must be a whole number from 1 to " + Integer.MAX_VALUE);
        }
        return count;
    }

    /** Also takes the unit after the number, as in "10 rows". */
    static Function<String, Integer> countOf(String unit) {
        return text -> count(text.replaceFirst("(?i)\\h*" + unit + "s?$", ""));
    }

    static BigDecimal decimal(String text) {
        if (!text.matches("(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,3})?")) {
            throw new DiffException("it must be a number of zero or more, with a point before any decimals");
        }
        return new BigDecimal(text);
    }

    static double percent(String text) {
        double percent = decimal(text.replaceFirst("\\h*%$", "")).doubleValue();
        if (percent > 100) {
            throw new DiffException("it must be from 0 to 100");
        }
        return percent;
    }

    static Duration duration(String text) {
        return text.equals("0")
                ? Duration.ZERO
                : Duration.ofMillis((long) FormatUtils.getPreciseTimeDuration(text, TimeUnit.MILLISECONDS));
    }

    static String zone(String text) {
        return ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                        .filter(text::equalsIgnoreCase)
                        .findFirst()
                        .orElse(text))
                .getId();
    }
}
