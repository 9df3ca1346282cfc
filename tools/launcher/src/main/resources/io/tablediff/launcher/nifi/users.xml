<?xml version="1.0" encoding="UTF-8"?>
<tenants>
    <groups/>
    <users>
        <user identifier="owner" identity="CN=tablediff"/>
    </users>
</tenants>
