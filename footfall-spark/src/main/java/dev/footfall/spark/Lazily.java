package dev.footfall.spark;

import java.util.Iterator;
import java.util.function.Function;
import scala.jdk.javaapi.CollectionConverters;

/** A task's results, one input at a time. Java's own iterators cannot be mapped. */
final class Lazily {
  private Lazily() {}

  static <T, R> Iterator<R> flatMap(Iterator<T> items, Function<T, Iterator<R>> expand) {
    return CollectionConverters.asJava(
        CollectionConverters.asScala(items)
            .<R>flatMap(item -> CollectionConverters.asScala(expand.apply(item))));
  }
}
