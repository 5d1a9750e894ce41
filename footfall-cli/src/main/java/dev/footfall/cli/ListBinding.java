package dev.footfall.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Model.IGetter;
import picocli.CommandLine.Model.ISetter;

/** Keeps a flag's values in one list, which picocli would replace with another as it parses. */
final class ListBinding<T> implements IGetter, ISetter {
  final List<T> values = new ArrayList<>();

  @Override
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // picocli's signature
  public <V> V get() {
    return (V) values;
  }

  @Override
  @SuppressWarnings({"unchecked", "ReferenceEquality"}) // picocli has converted each to T
  public <V> V set(V parsed) {
    if (parsed != values) {
      values.addAll((List<T>) parsed);
    }
    return parsed;
  }
}
