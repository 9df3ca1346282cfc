package io.tablediff.nifi;

import io.tablediff.engine.DiffEngine;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.controller.ControllerService;

/** What the processors need of their controller service. */
@Tags({"tablediff", "database", "compare"})
@CapabilityDescription("Gives the TableDiff processors of one flow their two databases and their shared checkpoint.")
public interface ComparisonService extends ControllerService {
    /** Valid while the service stays enabled. It is a class, so NiFi puts no proxy around it. */
    DiffEngine engine();
}
