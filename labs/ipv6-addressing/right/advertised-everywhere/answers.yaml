link-local: fe80::__FLIPPED__5A:B4FF:fe__MAC4__:__MAC5__09
solicited: ff02::1:ff__MAC4__:__MAC5__09
state: stale
