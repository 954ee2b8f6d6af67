mistake: ns1 is named as a second server of shop, which it does not serve.
fails: shop
edits:
  - file: example.com.zone
    replace: "shop        NS      ns.provider.net."
    with: "shop        NS      ns.provider.net.\nshop        NS      ns1"
