package io.ladle;

import io.ladle.api.job.PlanReport;
import io.ladle.api.job.PlanReport.SplitSummary;
import io.ladle.api.job.PlanReport.TableSummary;
import io.ladle.api.option.Options;
import io.ladle.internal.plan.JobPlan;
import io.ladle.internal.plan.PlannedPart;
import io.ladle.internal.plan.TablePlan;

/** Makes the public account of the engine's plan. */
final class PlanReports {

  private PlanReports() {}

  static PlanReport of(JobPlan plan) {
    return new PlanReport(
        plan.name(),
        plan.many(),
        plan.local(),
        plan.maps().size(),
        plan.tables().stream().map(PlanReports::summary).toList());
  }

  private static TableSummary summary(TablePlan table) {
    return new TableSummary(
        table.name(),
        table.source(),
        table.sourceSchema(),
        table.splits().stream()
            .map(split -> new SplitSummary(split.description(), split.estimatedRows()))
            .toList(),
        table.transforms().stream().map(PlannedPart::type).toList(),
        table.sink(),
        table.sinkSchema(),
        Options.of(table.writing().sink().options()));
  }
}
