package io.tablediff.model;

import java.util.function.Function;
import java.util.function.Predicate;

/** One thing for each side. */
public record Both<T>(T source, T target) {
    public static <T> Both<T> of(Function<Side, T> maker) {
        return new Both<>(maker.apply(Side.SOURCE), maker.apply(Side.TARGET));
    }

    public T on(Side side) {
        return side == Side.SOURCE ? source : target;
    }

    public <R> Both<R> map(Function<T, R> mapper) {
        return new Both<>(mapper.apply(source), mapper.apply(target));
    }

    public boolean all(Predicate<T> test) {
        return test.test(source) && test.test(target);
    }

    public boolean any(Predicate<T> test) {
        return test.test(source) || test.test(target);
    }

    public boolean same() {
        return source.equals(target);
    }
}
