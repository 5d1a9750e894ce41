package dev.footfall.cli;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.ISetter;
import picocli.CommandLine.Model.OptionSpec;

/**
 * An option that is being described, until a call gives its type. With no {@link #help} it is
 * hidden.
 */
final class OptionDeclaration {
  private final OptionSpec.Builder option;
  private final Consumer<OptionSpec> onDeclared;

  OptionDeclaration(String[] names, Consumer<OptionSpec> onDeclared) {
    option = OptionSpec.builder(names).hidden(true);
    this.onDeclared = onDeclared;
  }

  OptionDeclaration label(String ofValue) {
    option.paramLabel(ofValue);
    return this;
  }

  OptionDeclaration help(String text) {
    option.description(text).hidden(false);
    return this;
  }

  /** How many words it takes, such as {@code 0..1} or {@code 1..*}. */
  OptionDeclaration arity(String range) {
    option.arity(range);
    return this;
  }

  OptionDeclaration splitAtCommas() {
    option.splitRegex(",");
    return this;
  }

  /** What the option means when no value follows it. */
  OptionDeclaration bare(String value) {
    option.arity("0..1").fallbackValue(value);
    return this;
  }

  OptionDeclaration converter(ITypeConverter<?> fromText) {
    option.converters(fromText);
    return this;
  }

  OptionDeclaration preprocessor(IParameterPreprocessor ofWords) {
    option.preprocessor(ofWords);
    return this;
  }

  /** With this switch, nothing else that a command line lacks is an error. */
  void asksForHelp() {
    option.usageHelp(true);
    asSwitch();
  }

  Flag<Boolean> asSwitch() {
    return value(Boolean.class, false);
  }

  /** Null unless it is given. */
  <T> Flag<@Nullable T> value(Class<T> type) {
    return new Flag<@Nullable T>(declare(option.type(type)));
  }

  <T> Flag<T> value(Class<T> type, T usual) {
    return new Flag<>(declare(option.type(type).initialValue(usual)));
  }

  /** The list is filled when a command line is parsed. */
  <T> List<T> list(Class<T> type) {
    ListBinding<T> list = new ListBinding<>();
    option.type(List.class).auxiliaryTypes(type).hasInitialValue(false);
    declare(option.getter(list).setter(list));
    return list.values;
  }

  /** Hands on each value as it is parsed. If {@code use} refuses one, the usage is wrong. */
  <T> void each(Class<T> type, Consumer<T> use) {
    ISetter setter =
        new ISetter() {
          @Override
          public <V> V set(V value) {
            return UsageException.about(
                option.names()[0],
                () -> {
                  use.accept(type.cast(value));
                  return value;
                });
          }
        };
    declare(option.type(type).hasInitialValue(false).setter(setter));
  }

  private OptionSpec declare(OptionSpec.Builder whole) {
    OptionSpec declared = whole.build();
    onDeclared.accept(declared);
    return declared;
  }
}
