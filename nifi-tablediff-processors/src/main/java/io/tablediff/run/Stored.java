package io.tablediff.run;

import com.fasterxml.jackson.annotation.JsonInclude;

/** Marks a checkpoint entry whose fields are stored as they are, leaving out those that still have their first value. */
@com.fasterxml.jackson.annotation.JacksonAnnotationsInside
@com.fasterxml.jackson.annotation.JsonAutoDetect(
        fieldVisibility = com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility.ANY,
        isGetterVisibility = com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility.NONE)
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)
@interface Stored {}
