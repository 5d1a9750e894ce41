package dev.footfall.cli;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/**
 * Options and operands, which a subclass declares in its fields, in the order of the help.
 * picocli's annotations would do the same, but reading them adds 40 ms to every run.
 */
abstract class FlagGroup {
  private final List<ArgSpec> declared = new ArrayList<>();

  final OptionDeclaration option(String... names) {
    return new OptionDeclaration(names, declared::add);
  }

  /** The next operand, which is null if it is left out. */
  final <T> Flag<@Nullable T> optionalOperand(Class<T> type, String label, String help) {
    return new Flag<@Nullable T>(declare(operand(label, "0..1", help).type(type)));
  }

  final <T> Flag<T> requiredOperand(Class<T> type, String label, String help) {
    return new Flag<>(declare(operand(label, "1", help).type(type).required(true)));
  }

  /** All operands, in a list that is filled when a command line is parsed. */
  final <T> List<T> operands(Class<T> type, String label, String... help) {
    return declareList(type, operand(label, "0..1", help));
  }

  final <T> List<T> oneOrMoreOperands(Class<T> type, String label, String help) {
    return declareList(type, operand(label, "1..*", help).required(true));
  }

  /** Declares a group's flags at this place. */
  final <F extends FlagGroup> F include(F group) {
    declared.addAll(((FlagGroup) group).declared);
    return group;
  }

  final void addTo(CommandSpec command) {
    declared.forEach(command::add);
  }

  /** With no help it is hidden. */
  private static PositionalParamSpec.Builder operand(String label, String arity, String... help) {
    return PositionalParamSpec.builder()
        .paramLabel(label)
        .arity(arity)
        .description(help)
        .hidden(help.length == 0);
  }

  private <T> List<T> declareList(Class<T> type, PositionalParamSpec.Builder operand) {
    ListBinding<T> list = new ListBinding<>();
    operand.type(List.class).auxiliaryTypes(type).hasInitialValue(false);
    declare(operand.getter(list).setter(list));
    return list.values;
  }

  private ArgSpec declare(PositionalParamSpec.Builder operand) {
    declared.add(operand.build());
    return declared.getLast();
  }
}
