var Se=e=>e.length>21?`\u2026${e.slice(-20)}`:e;function ke(e,t){let n=[];for(let s=e;s<t;s++)n.push(s);return n}function Ht({boxes:e,looks:t,tensors:n,types:s,typeOf:r,groups:o,segments:l,placed:a,...i}){let d=0;function c(h){let[g,v,m,x]=t[h[0]],b=ke(d,d+h[2]);return d+=b.length,{kind:g,title:v,label:m,size:x,name:h[1],writes:b,reads:h.slice(3)}}function f(h,g){let[v,m,x,b]=s[r[g]];return{name:h,
type:v,bytes:m,shape:x,size:b}}let u=([h,g,v,m,x],b)=>({title:h,backward:v,enters:m,leaves:x,boxes:ke(l[b-1]?.[1]??0,g),...a[b]});return{...i,boxes:e.map(c),tensors:n.map(f),groups:o.map(([h,g,v,m,x],b)=>({id:b,title:h,first:g,last:v,parent:m,isFusion:x})),segments:l.map(u)}}function Ut(e,t,n){for(let[s,r]of Object.entries(t))s.startsWith("on")?e.addEventListener(s.slice(2),r):r!==!1&&r!=null&&e.setAttribute(s,r===!0?"":r);return I(e,n)}function I(e,...t){e.replaceChildren();for(let n of t.flat(1/0))n!=null&&n!==!1&&e.append(n);return e}function Gt(e,t){let n=new Set(t);for(let r of[...e.children])n.has(r)||r.remove();let s=e.firstElementChild;for(let r of t)r===s?s=r.
nextElementSibling:e.insertBefore(r,s)}function p(e,t={},...n){return Ut(document.createElement(e),t,n)}function Ie(e,t){function n(){o.value!==o.defaultValue&&(o.defaultValue=o.value,t(o))}let o=p("input",{spellcheck:"false",onkeydown:l=>l.key==="Enter"&&n(),onblur:()=>o.getRootNode().activeElement!==o&&n(),...e});return o}function De(e,t){let n=e.value!==e.defaultValue&&e.getRootNode().activeElement===
e;e.defaultValue=t,!n&&e.value!==t&&(e.value=t)}function _(e,t={},...n){return Ut(document.createElementNS("http://www.w3.org/2000/svg",e),t,n)}function Fe(e,t,n,s){let r=s*Math.SQRT2;return e==="in-kernel"?`M${t-r/2} ${n-r/2}h${r}v${r}h${-r}z`:`M${t} ${n-s}l${s} ${s}l${-s} ${s}l${-s} ${-s}z`}function je(e,t){e.getAttribute("class")!==t&&e.setAttribute("class",t)}function He(e){let t=p("span",{class:"\
size-bar"});return t.style.setProperty("--value",e),t}function Ue(e,t){return e.style.setProperty("--largest",t.find(({scale:n})=>n)?.scale()??1),e}var Wt=9,vr="Letters name the axes as they lie in memory. Digits give their places in that tensor's own shape, so NCHW and NHWC are both 0123 where the shape itself is in that order.";function yr(e){let t=e.filter(({letters:n})=>n);return new Set(t.map(({digits:n})=>n)).size<new Set(t.map(({letters:n,digits:s})=>n+s)).size}function Vt(e){return _("svg",{class:`edge ${e}`,width:28,height:8},_("path",
{class:"line",d:"M1 4H27"}))}function kr(){return _("svg",{width:18,height:12},_("rect",{class:"backward",x:1,y:1,width:16,height:10,rx:3}))}function pe(e){return _("svg",{width:14,height:14},_("path",{class:`mark ${e}`,d:Fe(e,7,7,5.5)}))}function Kt(e,t){let n=p("div",{class:"legend"}),s=(r,o,l)=>p("span",{title:r},o,l);return{element:n,update(r){let o=e.entries();I(n,o.slice(0,Wt).map(({key:l,count:a})=>s(
`${a} tensors, with their axes from outermost to innermost`,Vt(e.classOf(l)),l)),o.length>Wt&&s("Read their labels",Vt("order-other"),"others"),p("span",{class:"spacer"}),yr(e.inUse())&&p("span",{class:"muted hint",title:vr},"digits count a tensor's own axes"),t.segments.some(({backward:l})=>l)&&s("Autograd runs these nodes to get the gradients",kr(),"backward pass"),s("A transpose or reshape of t\
he model moves data",pe("explicit"),"explicit copy"),s("A use needs another layout than its tensor has",pe("inserted"),"inserted copy"),r.copies.some(({kind:l})=>l==="in-kernel")&&s("The operator copies inside itself",pe("in-kernel"),"in-kernel copy"),r.padded.length>0&&s("With its padding, a tensor takes this many times its size",p("b",{class:"padding"},"\xD72"),"padded"),r.ambiguous.length>0&&s(
"Other dim orders describe the same bytes",p("b",{},"*"),"ambiguous"))}}}function et(e){let t=[],n=e.tensors.map(()=>[]),s=e.boxes.map(a=>a.reads.length>1?[...new Set(a.reads)]:a.reads);e.boxes.forEach((a,i)=>{for(let d of a.writes)t[d]=i;for(let d of s[i])n[d].push(i)});let r=a=>s[a].map(i=>t[i]),o=a=>e.boxes[a].writes.flatMap(i=>n[i]);function l(a,i){let d=new Set([a]);for(let c of d)for(let f of i(c))d.add(f);return d}return{writers:t,readers:n,reads:s,producers:r,consumers:o,
reach:l}}function $e(e,t){let n=Math.floor(e*10**t);return(e*2**(t+1)%2===1&&n%2===0?n/10**t:e).toFixed(t)}function Z(e){if(e<1024)return`${e} B`;let t=["KiB","MiB","GiB","TiB"],n=e/1024;for(;n>=1023.5&&t.length>1;)n/=1024,t.shift();return`${$e(n,n>=99.95?0:1)} ${t[0]}`}var ge=e=>e?`${e>0?"+":"\u2212"}${Z(Math.abs(e))}`:"\xB10",ie=(e,t=e.strategy)=>e.totals.find(n=>n.strategy===t),tt=e=>e.same?`${e.from}, ${e.
same}`:`${e.from} \u2192 ${e.to}`;var Le={error:"\u26A0 ",unmodelled:"\u26A0 ",unsure:"\u26A0 ",check:"? "},Sr={key:"",letters:"",digits:""},$r={of:e=>e.bytes??0,sum:e=>e.some(t=>t.bytes===null)?"size ?":Z(e.reduce((t,n)=>t+n.bytes,0)),about:e=>`${e.from} \u2192 ${e.to}, ${e.size}`},Mr=({letters:e,digits:t})=>({key:"",letters:"",digits:`${e||t}?`});function Yt(e,t,{changes:n,editedBox:s,settled:r}){let o=c=>e.orders[e.tensorOrders[c]];
function l(c){return!r||!o(c).key?o(c):r.orders.has(c)?r.orders.get(c):r.wanted.has(c)?Mr(r.wanted.get(c)):Sr}let a=c=>l(c).digits===o(c).digits,i=new Map;for(let[c,f]of e.copies.entries())(!r||r.copies.has(c))&&i.set(f.box,[...i.get(f.box)??[],f]);let d=e.notices.filter(({kind:c,box:f})=>c in Le&&(!r||c!=="error"||r.boxes.has(f))).reverse();return{orderOf:l,classOf:c=>t.classOf(l(c).key),copiesAt:i,
scale:$r,largestCopy:e.copies.reduce((c,f)=>Math.max(c,f.bytes??0),1),flags:new Map(d.map(({box:c,kind:f})=>[c,f])),padded:new Map(e.padded.filter(({tensor:c})=>a(c)).map(c=>[c.tensor,c])),pruned:new Set(e.pruned),ambiguous:new Set(e.ambiguous.filter(a)),pinned:new Set(e.pins.map(c=>c.tensor)),changed:r?new Map([...r.fresh].map(c=>[c,""])):n?.tensors??new Map,flashes:!0,isStep:!!r,editedBox:r?.box??
s??0}}var Er=8;function qt(e,t=""){let n=0;for(;n<e.length&&e[n]===t[n];)n++;let s=e.lastIndexOf("/",n-1);return n&&s>Er?`\u2026${e.slice(s)}`:e}var Xt=e=>e.split(/(?<=[/.])/).map(t=>[t,p("wbr")]);function ue(e,t){return p("code",{title:e},Xt(qt(e,t)))}function Q(e,t,n){return p("a",{class:"link",role:"link",tabindex:0,title:e,onclick:t,onkeydown:r=>r.key==="Enter"&&t()},Xt(qt(e,n)))}var Jt=e=>`${e[0].toUpperCase()}${e.slice(1)}`;function V(e,...t){return p("section",{},p("h3",{},e),t)}function ne(e,t,n){let s=e.length>t&&p("p",{class:"muted"},`and ${(e.length-t).toLocaleString("en")} more`);return[p("ul",{},e.slice(0,t).map(n)),s]}function nt(e){return p("dl",{},e.map(([t,n])=>[p("dt",{},t),p("dd",{},n)]))}var Zt=6;function Tr(e,t){let n=new Set(t);return[e.filter(s=>!n.delete(s)),[...n]]}function Qt(e,t){if(e.target!==t.target)return null;let n=(d,c)=>d.orders[d.tensorOrders[c]],s=(d,c)=>n(d,c).letters||n(d,c).digits,r=[];for(let d=0;d<t.tensorOrders.length;d++)n(t,d).digits!==n(e,d).digits&&r.push(d);let[o,l]=Tr(t.copies,e.copies),a=({box:d,name:c,where:f})=>`${d} ${f} ${c}`,i=(d,c,f)=>{let u=new Set(
c.map(a));return d.filter(h=>!u.has(a(h))).map(h=>({...h,change:f*h.bytes}))};return{tensors:new Map(r.map(d=>[d,`${s(e,d)} \u2192 ${s(t,d)}`])),copies:[...i(o,l,1),...i(l,o,-1)].sort((d,c)=>Math.abs(c.change)-Math.abs(d.change)),cost:ie(t).bytes-ie(e).bytes,failure:ie(t).fails&&t.notices.find(({kind:d})=>d==="error")?.text,wasFailing:ie(e).fails}}function ot({tensors:e,cost:t,failure:n,wasFailing:s}){
let r=`${e.size.toLocaleString("en")} ${e.size===1?"tensor":"tensors"}`;return`${n?`${s?"The model still fails":"This breaks the model"}: ${n} `:""}${r} changed layout; the cost ${t?`changed by ${ge(t)}`:"is the same"}.`}function Ge({scene:e,links:t,changes:n,goTo:s}){if(!n||n.tensors.size+n.copies.length===0)return null;let r=(a,i,...d)=>p("li",{class:"pin"},Q(a,()=>s(i)),d),o=({box:a,change:i})=>r(
e.boxes[a].name,a,p("span",{class:i>0||n.failure?"worse":"better"},`copy ${ge(i)}`)),l=([a,i])=>r(e.tensors[a].name,t.writers[a],p("code",{},i));return V("Last change",p("p",{},ot(n)),ne(n.copies,Zt,o),ne([...n.tensors],Zt,l))}var Or=["fill","stroke","stroke-width","stroke-dasharray","opacity"],Cr=["fill","font-family","font-size","font-weight","text-anchor"],rt=30;function Me(e,t,n){let s=URL.createObjectURL(new Blob([t],{type:n}));p("a",{href:s,download:e}).click(),setTimeout(()=>URL.revokeObjectURL(s),1e4)}function Lr(e){let t=e.match(/^color\(srgb ([\d.]+) ([\d.]+) ([\d.]+)/);return t?`rgb(${t.slice(1).map(n=>Math.round(
n*255))})`:e}function en(e,{width:t,height:n},s){let r=e.cloneNode(!0),o=r.querySelectorAll("*");for(let[i,d]of e.querySelectorAll("*").entries()){let c=getComputedStyle(d),f=d.matches("text, tspan")?Cr:d.matches("g, title")?["opacity"]:Or;for(let u of f)o[i].setAttribute(u,Lr(c.getPropertyValue(u)))}for(let i of r.querySelectorAll(".fold"))i.remove();r.setAttribute("transform",`translate(${rt} 0)`);
let l={width:t+2*rt,height:n+rt},a=_("svg",l,_("rect",{...l,fill:s}),r);return new XMLSerializer().serializeToString(a).replace(/[\u0000-\u0008\u000b\u000c\u000e-\u001f]/g,"\uFFFD")}function tn(e){let t=n=>typeof n=="string"?`"${n.replace(/^[=+\-@\t\r]/,"'$&").replaceAll('"','""')}"`:n??"";return`\uFEFF${e.map(n=>n.map(t).join(",")).join(`\r
`)}\r
`}var Ar=2,nn=e=>/^\d{1,15}$/.test(e.trim())?Number(e):e.trim(),Nr=e=>e.split(/[x×,\s()[\]]+/i).filter(Boolean).map(nn);function on(e){let t=p("div",{class:"size-fields"}),n={dims:new Map,shapes:new Map},s=0;async function r(a){let i=(c,f)=>Object.fromEntries([...n[c]].filter(([,{value:u}])=>u.trim()).map(([u,{value:h}])=>[u,f(h)]));s++;let d=await e({action:"sizes",dims:i("dims",nn),shapes:i("shap\
es",Nr)});s--,a.setAttribute("aria-invalid",!d),d||(a.defaultValue=a.dataset.shown)}function o(a){let i=Object.entries(n).flatMap(([f,u])=>a[f].map(({name:h})=>(u.set(h,Ie({"aria-label":`Size of ${h}`},r)),p("label",{},p("code",{title:h},h),u.get(h))))),d=i.splice(Ar),c=d.length>0&&p("details",{},p("summary",{},`${d.length} more`),d);I(t,i.length>0&&p("h3",{},"Input sizes"),i,c)}function l(a,i,d){
[a.placeholder,a.dataset.shown]=[d,i],!(s>0)&&(De(a,i),a.value===i&&a.removeAttribute("aria-invalid"))}return{element:t,update(a){t.firstChild||o(a);for(let{name:i,given:d,example:c}of a.dims)l(n.dims.get(i),String(d??""),c===null?"any":`any, shown at ${c}`);for(let{name:i,given:d,declared:c}of a.shapes)l(n.shapes.get(i),d?.join("\xD7")??"",c??"any rank")}}}function rn(e,{ask:t,act:n,showError:s}){let[r,o]=[p("pre",{hidden:!0}),on(n)],l=p("input",{type:"file",accept:".json",hidden:!0,async onchange(){let[u]=l.files;u&&await n({action:"load",name:u.name,text:await u.text()}),l.value=""}});async function a(u){let{text:h,error:g}=await t({action:u});return g&&s(g),h}async function i(){let u=await a("save");u&&Me(`${e.model}.plan.json`,u,"application/jso\
n")}async function d(){let u=await a("python");I(r,u).hidden=!u,u&&navigator.clipboard?.writeText(u).catch(()=>getSelection().selectAllChildren(r))}let c=(u,h,g)=>p("button",{title:h,onclick:g},u),f=p("div",{class:"buttons"},c("Save","Download the target, sizes and pins",i),c("Load","Open a saved plan",()=>l.click()),c("Copy as Python","Code that gives the plan shown",d),l);return{element:p("div",
{class:"dock",role:"group","aria-label":"Sizes and files"},o.element,f,r),update(){r.hidden=!0,o.update(e.inputs)}}}var sn=({line:e})=>e?.source&&JSON.stringify([e.source,e.library_line]);function an(e){let t=new Map;for(let n of e.filter(sn)){let s=sn(n);t.has(s)||t.set(s,{line:n.line,copies:[],bytes:0,largest:n});let r=t.get(s);r.copies.push(n),r.bytes+=n.bytes??0,n.bytes>r.largest.bytes&&(r.largest=n)}return[...t.values()].map(n=>({...n,box:n.largest.box})).sort((n,s)=>s.bytes-n.bytes)}function ln({source:e,
library_line:t}){return t?`${e} \u2192 ${t}`:e}var _r=30,st=new WeakMap,xe={error:["predicted failure","predicted failures"],unmodelled:["unmodelled op","unmodelled ops"],unsure:["unsure node","unsure nodes"],open:["open size","open sizes"],check:["run-time check","run-time checks"],note:["note","notes"]},Ee=(e,t)=>({title:e,value:t,class:"tail",cell:n=>p("bdi",{},t(n))});function We(e,t){return{title:"Bytes",value:t,cell:r=>[p("span",{},t(r)===
null?"unknown":Z(t(r))),He(t(r)??0)],scale:()=>e.reduce((r,o)=>Math.max(r,t(o)??0),1),class:"size",width:"124px"}}var it={title:"Line",value:({line:e})=>e?.source??"",class:"tail",cell:({line:e})=>p("bdi",{},e?.source?ln(e):"")};function zr(e){let t=({copies:s})=>[...new Set(s.map(({line:r})=>r.module).filter(Boolean))],n=s=>{let[r="",...o]=t(s);return o.length?`${r} and ${o.length} more`:r};return{
rows:e,empty:"No copy has a known line.",sorted:0,columns:[We(e,s=>s.bytes),{title:"Copies",value:s=>s.copies.length,width:"64px"},it,{title:"Code",value:s=>s.line.source_text??"",class:"orders"},Ee("Module",n)]}}function Rr(e,t){return{rows:e,sorted:0,columns:[{...We(e,n=>n.bytes),class:"size traffic"},Ee("At",n=>n.at),Ee("Tensor",n=>n.name),{title:"Kind",value:n=>n.kind,width:"104px"},...t?[it]:
[]]}}function cn(e,t,n){let s=i=>i.fusion?"fused":i.kind,r=({tensor:i})=>n.orders[n.tensorOrders[i]];if(!st.has(e.tensors)){let i=({name:d,type:c,bytes:f},u)=>({name:d,type:c,bytes:f,tensor:u,box:t.writers[u]});st.set(e.tensors,e.tensors.map(i))}let o=st.get(e.tensors),l=!!e.code,a=n.copies.reduce((i,d)=>Math.max(i,tt(d).length),10);return{Copies:{rows:n.copies,empty:"Nothing is copied.",sorted:0,
columns:[We(n.copies,i=>i.bytes),Ee("At",i=>e.boxes[i.box].name),Ee("Tensor",i=>i.name),{title:"From \u2192 to",value:tt,class:"orders whole",width:`${Math.min(a,_r)*7+20}px`},{title:"Kind",value:s,cell:i=>[pe(i.kind),s(i)],class:"kind",width:"104px"},...l?[it]:[]]},...l&&{Lines:zr(an(n.copies))},...n.traffic.length>0&&{Traffic:Rr(n.traffic,l)},Tensors:{rows:o,empty:"There are no tensors.",columns:[
{...We(o,i=>i.bytes),class:"size plain"},Ee("Tensor",i=>i.name),{title:"Op",value:i=>e.boxes[i.box].title},{title:"Type",value:i=>i.type,class:"orders"},{title:"Layout",value:i=>`${r(i).letters} ${r(i).digits}`.trim(),class:"orders",width:"104px"}]},Notices:{rows:n.notices,empty:"Nothing fails, nothing is left to check at run time, and every op is modelled.",columns:[{title:"Kind",value:({kind:i})=>xe[i][0],
width:"140px"},{title:"What",value:({text:i})=>i}]}}}function Ve(e){return e.map(t=>typeof t=="string"?t:t.type==="link"?"":t.text).join("")}function Y(e,t={}){return e.map(n=>typeof n=="string"?n:Br(n,t))}function Br(e,{goTo:t,showPlan:n,beside:s}){switch(e.type){case"name":{let{text:r,box:o}=e;return t&&o!==null?Q(r,()=>t(o),s):ue(r,s)}case"code":return p("code",{},e.text);case"strong":return p("b",{class:e.tone},e.text);case"link":return n?p("but\
ton",{onclick:()=>n(e.plan)},e.text):""}}function re(e,t={}){switch(e.type){case"paragraph":return p("p",{class:e.role},Y(e.text,t));case"facts":return lt(e.facts,t);case"table":return Dr(e,t);case"code":return at(e.code);case"recommendation":return Pr(e,t);case"timeline":return p("div");case"card":{let n=[p("b",{},Y(e.figure,t))," ",Y(e.title,t)];return p("div",{class:"card"},n,lt(e.facts,t),e.code&&
at(e.code))}case"section":{let n=e.blocks.map(o=>re(o,t)),[s,r]=e.isFolded?["details","summary"]:["section","h3"];return p(s,{},p(r,{},Y(e.title,t)),n)}}}function Pr({figure:e,tone:t,cause:n,step:s,code:r,button:o,more:l},a){let{act:i,editable:d}=a,c=o&&i&&d?p("button",{class:"apply",onclick:()=>i(o.request)},o.label):r&&at(r),f=[p("p",{class:"cause"},Y(n,a)),p("p",{class:"step"},Y(s,a)),c,l.length>
0&&p("details",{},p("summary",{},"Details"),lt(l,a))],u=p("b",{class:`figure ${t}`},Y(e,a));return p("article",{class:"recommendation"},u,p("div",{},f))}function at(e){let t=p("pre",{class:"to-copy"},e);return p("div",{class:"copyable"},t,Ir(t))}function Ir(e){async function t(){try{await navigator.clipboard.writeText(e.textContent??""),n.textContent="Copied"}catch{getSelection()?.selectAllChildren(
e),n.textContent=document.execCommand("copy")?"Copied":"Press Ctrl+C"}}let n=p("button",{class:"copy-code",onclick:t,onblur:()=>n.textContent="Copy"},"Copy");return n}function lt(e,t){let n=e.map(([s,r])=>[p("dt",{"data-label":s},s),p("dd",{"data-label":s},Y(r,t))]);return p("dl",{},n)}function Dr({columns:e,rows:t,leftOut:n},s){let r=e.map(i=>p("th",{},i)),l=t.map(i=>i.map(d=>p("td",{},Y(d,s)))).map(i=>p("tr",{},i)),a=n>0&&p("p",{class:"muted"},`and ${n.toLocaleString("en")} more`);return p("div",{},p("table",{},p("thead",{},p("tr",{},r)),p("tbody",{},l)),a)}function ee(e){if(e<9995e-7)return`${$e(e*1e6,0)} \xB5s`;let t=e*1e3;return e<.9995?`${$e(t,t<9.995?2:t<99.95?1:0)} ms`:`${$e(e,e<9.995?2:1).replace(/\B(?=(\d{3})+\.)/g,",")} s`}var fe=e=>`${$e(100*e,e<.095?1:0)}%`,Ae=e=>e.reduce((t,n)=>t+(n.seconds??0),0),Ke=e=>e.filter(t=>t.seconds).toSorted((t,n)=>n.seconds-t.seconds);var dn=4,ct=(e,t)=>[p("b",{},ee(e)),` (${fe(e/t)})`];function pn({state:e,goTo:t}){let{nodes:n=[],total:s}=e.time?.measured??{},r=({name:l,box:a,kernel:i,seconds:d})=>p("li",{},ct(d,s),` ${i} `,a===null?l:Q(l,()=>t(a))),o=Ke(n).slice(0,dn);return o.length>0&&V("Slowest nodes",ne(o,dn,r))}function Fr(e,t,{scene:n,goTo:s,beside:r}){if(!e)return"No kernel ran for this node.";if(e.seconds===null)return[
"Fused into the kernel of ",e.host===null?"another node":Q(n.boxes[e.host].name,()=>s(e.host),r),"."];let o=`${e.reorders} ${e.reorders===1?"reorder":"reorders"}`,l=e.reorders>0&&` oneDNN made ${o} inside it, in ${ee(e.reorderSeconds)}.`;return[ct(e.seconds,t),` in ${e.kernel}.`,l]}function jr({seconds:e,size:t,change:n,isPredicted:s,card:r},o,l){if(e===null)return p("p",{},`The plan's copy of ${t}\
 was not made.`);let a=s?`the copy of ${t}, ${n}.`:`a copy of ${t} that the plan does not have.`;return[p("p",{},ct(e,o),` for ${a}`),r&&re(r,l)]}function un(e,t){let{nodes:n,copies:s,total:r}=t.state.time?.measured??{};if(!r)return null;let[o,l]=[n.find(i=>i.box===e),s.filter(i=>i.box===e)],a=t.scene.boxes[e].kind==="node";return(a||l.length>0)&&p("section",{class:"node-time"},p("h3",{},"Time, me\
asured"),a&&p("p",{},Fr(o,r,t)),l.map(i=>jr(i,r,t)))}function fn({state:e,ask:t,act:n}){async function s(){let{blocks:o}=await t({action:"delegates"});o&&(I(r,o.map(l=>re(l))),o[0].rows.forEach(([[l]],a)=>{let i=r.querySelector("tbody").rows[a].cells[0];I(i,Q(l,()=>n({action:"target",name:l})))}))}let r=p("div",{class:"delegates"},p("button",{onclick:s},"Compare delegates"));return e.hasDelegates&&V("Across the delegates of ExecuTorch",r)}var Hr=30;function Ur(e,{links:t,editable:n,act:s,goTo:r}){let o=e.box??t.writers[e.tensor],l=()=>s({action:"pin",key:e.key,layout:null});return p("li",{class:"pin"},o===void 0?ue(e.text):Q(e.text,()=>r(o)),n&&p("button",{class:"close","data-once":!0,"aria-label":`Unpin ${e.text}`,onclick:l},"\xD7"))}function mn(e){let{state:t,editable:n}=e;if(!n&&!t.pins.length)return null;let s=ne(t.pins,Hr,o=>Ur(
o,e)),r=p("p",{class:"muted"},"None yet. Click a node and choose a layout.");return V("Pins",t.pins.length?s:r)}var Gr=4,hn=8;function Wr(e,{state:t,goTo:n}){let s=t.notices.filter(o=>o.kind===e),r=({box:o,text:l})=>{let a=o!==null&&p("button",{class:"link",onclick:()=>n(o)},"show");return p("li",{class:`notice ${e}`},l," ",a)};return s.length>0&&V(Jt(xe[e][1]),ne(s,Gr,r))}function gn(e){let{scene:t,state:n,editable:s}=e,r=o=>p("li",{},Y(o,e));return[mn(e),Ge(e),pn(e),n.changes.length>0&&V("This strategy se\
ts",ne(n.changes,hn,r)),n.removals.length>0&&V("This strategy removes",ne(n.removals,hn,r)),Object.keys(xe).map(o=>o!=="error"&&Wr(o,e)),fn(e),V("Model",p("p",{},`${t.about}.`),n.remarks.map(o=>re(o,e))),n.targetAbout&&V(`Target ${n.target}`,p("p",{},n.targetAbout)),V("Try",p("p",{},`Click a ${t.code?"line or a ":""}node to read why it has its layout${s?", and to change it":""}.`),p("p",{class:"mu\
ted"},"Drag to pan. Hold Ctrl and scroll, or pinch, to zoom. Press ? for the keys."))]}var oe=e=>e.reduce((t,n)=>t*n,1),te=e=>!!(e.tiles||e.blocks);function ae({shape:e,order:t,strides:n,tiles:s=[],blocks:r=[]}){let o=t.map(i=>({axis:i,step:1,extent:e[i],stride:n?.[i]}));if(n)return o;function l(i,d){let{axis:c,step:f,extent:u}=o[i];return o[i]={axis:c,step:f*d,extent:Math.ceil(u/d)},{axis:c,step:f,extent:d}}for(let i of s){for(;o.length<i.length;)o.unshift({axis:null,step:1,extent:1});
let d=o.length-i.length;o.push(...i.map((c,f)=>l(d+f,c)))}for(let[i,d]of r.toReversed())o.splice(t.length,0,l(t.indexOf(i),d));let a=1;for(let i of o.toReversed())[i.stride,a]=[a,a*Math.max(i.extent,1)];return o}var dt=({axis:e,step:t,extent:n},s)=>e===null?0:Math.floor(s[e]/t)%n;function Te(e,t,n){return t.reduce((s,r)=>s+dt(r,n)*r.stride,e.offset??0)}function ce(e){if(!e.strides)return oe(ae(e).
map(({extent:n})=>n));let t=e.shape.reduce((n,s,r)=>n+Math.max(e.strides[r]*(s-1),0),1);return Math.max((e.offset??0)+t,e.extent??0)}function*Ne(e){for(let t=0;t<oe(e);t++)yield e.map((n,s)=>Math.floor(t/oe(e.slice(s+1)))%n)}function Vr(e,t){let n=t>3?4:2,s=e.tiles?.map(a=>a.map((i,d)=>Math.min(i,d===a.length-1?4:n))),r=e.blocks?.map(([a,i])=>[a,Math.min(i,4)]),o=(a,i)=>Math.max(...ae(a).filter(d=>d.
axis===i).map(({step:d})=>d)),l=e.shape.map((a,i)=>{let[d,c]=[o(e,i),o({...e,tiles:s,blocks:r},i)];if(d===1)return Math.min(a,t);let f=Math.max(Math.ceil(a%d*c/d),Math.min(a%d,2)),u=a%d&&Math.min(f,c-1);return Math.min(Math.floor(a/d),u||t<3?1:2)*c+u});return{...e,shape:l,tiles:s,blocks:r}}function Kr(e,t){let n=t.map(()=>0),[s,r,o]=[0,1,1],l=e.order.filter(i=>e.strides[i]!==0&&e.shape[i]>1).toReversed(),
a=(e.offset??0)+e.shape.reduce((i,d,c)=>i+Math.min(e.strides[c]*(d-1),0),0);for(let i of[...l,null]){let d=i===null?Math.max(ce(e),o):Math.abs(e.strides[i]),c=a%d,f=[c>0,d-c>o].map(u=>u?Math.ceil(r/2):0);if([s,r,a]=[s+f[0],r+f[0]+f[1],a-c],i===null)break;n[i]=r*Math.sign(e.strides[i]),s-=Math.min(n[i]*(t[i]-1),0),[r,o]=[r*t[i],d*e.shape[i]]}return{...e,shape:t,strides:n,offset:s,extent:r}}function Ye(e){
let t=n=>oe(n.shape)<=144&&ce(n)<=288;if(oe(e.shape)<=144&&ce(e)<=1e4)return e;for(let n of[4,3,2]){let s=e.shape.map(o=>Math.min(o,n)),r=te(e)?Vr(e,n):e.strides?Kr(e,s):{...e,shape:s};if(t(r))return r}return null}var pt=64,ut=32,_e=e=>Math.floor(8*pt/(e.bits??ut));function ft(e,t,n){let s=ae(e),r=a=>t==="rows"?a:a.toReversed(),o=new Set,l=0;return[...Ne(r(e.shape))].map(r).map(a=>{let i=Te(e,s,a),d=Math.floor(i/_e(e)),c=!o.delete(d);o.add(d);let[f]=o.size>n?o:[];return f!==void 0&&o.delete(f),l+=Number(c),{index:a,address:i,line:d,isMiss:c,evicted:f,held:[...o],loads:l}})}var Yr=/^[+-]?\d+$/,xn=4096,bn=(e,t,n)=>e?.with(t,e[n]).with(n,e[t]);function mt(e){let t=ae(e);return e.shape.map((n,s)=>t.find(r=>r.axis===s).stride)}var wn=(e,t)=>({...e,order:bn(e.order,t-1,t)});function vn(e,t){let[n,s,r]=[e.shape,e.names,e.strides].map(l=>bn(l,t-1,t)),o=e.order.map(l=>l===t?t-1:l===t-1?t:l);return{...e,shape:n,names:s,strides:r,order:o}}var yn=({shape:e,order:t,names:n,bits:s})=>({
shape:e,order:t,names:n,bits:s}),Oe=({tiles:e=[]})=>e.map(t=>`(${t})`).join("");function ht(e){return e.strides?{refusal:"A view has no memory of its own to tile. Press Copy it first."}:e.blocks?{refusal:"It is stored in blocks already."}:{example:e.shape.length>1?"2,4":"4"}}function gt(e){if(te(e))return{refusal:"A slice is made with strides, and tiles or blocks have none."};if(e.shape.includes(0))
return{refusal:"It has no elements to slice."};let t=[...e.shape.keys()].filter(s=>e.shape[s]>1);return e.shape.length>2&&e.shape.at(-1)>1?{example:"..., 1::2"}:{example:e.shape.map((s,r)=>r===t.at(-1)?"::2":r===t[0]?"1:":":").join(", ")||"..."}}function kn(e,t){if(!t.trim())return{...e,tiles:void 0};let{refusal:n}=ht(e);if(n)throw new RangeError(n);let r=t.replace(/^\s*T?\s*\(|\)\s*$/g,"").split(
/\)\s*\(/).map(o=>o.split(/[,x×]/).map(Number));if(!r.flat().every(o=>Number.isInteger(o)&&o>0&&o<=xn))throw new RangeError(`A tile is a list of sizes from 1 to ${xn}, such as 2,4.`);return{...e,tiles:r}}function qr(e,t,n){let s=e.split(":").map(u=>u.trim());if(!e||s.length>3||s.some(u=>u&&!Yr.test(u)))throw new RangeError(`\u201C${e}\u201D is no index or slice. Write a number, or start:stop:step, as \
in NumPy.`);let[r,o,l=1]=s.map(u=>u?Number(u):void 0);if(s.length===1){if(r<-t||r>=t)throw new RangeError(`Axis ${n} has size ${t}, so it has no ${r}.`);return{start:r<0?r+t:r}}if(l===0)throw new RangeError("A slice's step cannot be 0.");let[a,i]=l>0?[0,t]:[-1,t-1],d=u=>Math.min(Math.max(u<0?u+t:u,a),i),c=r===void 0?l>0?a:i:d(r),f=o===void 0?l>0?i:a:d(o);return{start:c,step:l,count:Math.max(Math.ceil(
(f-c)/l),0)}}function Sn(e,t){let n=t.replace(/^\s*\w*\[|\]\s*$/g,"").replace(/,\s*$/,"");if(!n.trim())return e;if(te(e))throw new RangeError(gt(e).refusal);let s=n.split(",").map(c=>c.trim()),r=s.includes("...")?s.indexOf("..."):s.length,o=e.shape.length-s.length+(r<s.length?1:0);if(o<0)throw new RangeError(`That is too many indices: the shape is (${e.shape.join(", ")}).`);let l=s.toSpliced(r,1,...Array(
o).fill(":")),[a,i]=[l.map((c,f)=>qr(c,e.shape[f],f)),mt(e)],d=[...a.keys()].filter(c=>a[c].count!==void 0);return{bits:e.bits,names:e.names&&d.map(c=>e.names[c]),shape:d.map(c=>a[c].count),strides:d.map(c=>i[c]*a[c].step),order:e.order.filter(c=>d.includes(c)).map(c=>d.indexOf(c)),offset:a.reduce((c,{start:f},u)=>c+f*i[u],e.offset??0),extent:ce(e)}}var de=(e,t)=>e.names?.[t]||`axis ${t}`,qe=e=>`(${e.join(", ")})`,me=e=>e.toLocaleString("en");function $n(e){let{order:t,tiles:n,blocks:s}=e,r=d=>e.names?.every(Boolean)?e.names[d]:String.fromCharCode(97+d),o=d=>s.some(([c])=>c===d),l=s&&[...t.map(d=>o(d)?r(d).toUpperCase():r(d).toLowerCase()),...s.map(([d,c])=>`${c}${r(d).toLowerCase()}`)],a=te(e)?null:mt(e),i=t.length>0&&e.names?.every(Boolean);
return[["shape",qe(e.shape)],["dim order",qe(t)],["strides",a?`${qe(a)} in elements`:"none can describe it"],a&&e.bits%8===0&&["in bytes",qe(a.map(d=>d*e.bits/8))],e.offset>0&&["offset",e.offset],(i||l)&&["letters",(l??t.map(r)).join("")],!e.strides&&!s&&["XLA",`{${t.toReversed()}${n?`:T${Oe(e)}`:""}}`]].filter(Boolean)}function Mn(e){let[t,n]=[oe(e.shape),ce(e)],s=e.order.filter(l=>e.shape[l]===1),
r=oe(s.map((l,a)=>e.shape.length-a)),o=e.strides?.some((l,a)=>l===0&&e.shape[a]>1);return[te(e)&&n>t&&`Padding fills ${me(n-t)} of its ${me(n)} cells.`,e.strides&&!o&&t>0&&n>t&&`It is a view of ${me(t)} of ${me(n)} cells. The hollow ones are not its own.`,o&&"A stride of 0 puts several elements in one cell.",!te(e)&&t>0&&r>1&&`${s.map(l=>de(e,l)).join(" and ")} ${s.length>1?"have":"has"} size 1, s\
o ${r} dim orders describe these same bytes.`].filter(Boolean)}function En(e,t){let n=te(e)?ae(e):ae(e).toSorted((l,a)=>l.axis-a.axis),s=n.filter(({extent:l})=>l>1||!te(e)).map(l=>`${dt(l,t)}\xD7${l.stride}`),r=Te(e,n,t),o=e.bits?`, byte ${Math.floor(r*e.bits/8)}`:"";return`[${t.join(", ")}] \u2192 ${[...e.offset?[e.offset]:[],...s].join(" + ")||0} = ${r}${o}`}var Xr=3;function Jr(e,t){let n=Math.ceil(e/t);return[...n>Xr?[t,null]:Array(n-1).fill(t),e-(n-1)*t]}function Zr(e,t,n,s){let[r,o]=[0,1].map(u=>Math.ceil(n[u]/s[u])),a=e.shape.length<2||String(e.order)==="0,1"&&!e.names?"":` (${t.map(u=>de(e,u)).join(" by ")})`,i=`${e.shape.length>2?"Each":"The"} ${n.join("\xD7")} matrix${a}`,d=`${me(r*o)} ${r*o===1?"tile":"tiles"} of ${s.join("\xD7")}`,c=r*o>1?`:\
 ${me(r)} down and ${me(o)} across`:"",f=n.some((u,h)=>u%s[h]>0);return`${i} takes ${d}${c}.${f?" What is hatched is padding.":""}`}function Tn(e){let[t]=e.tiles;if(t.length>2)return null;let n=[-2,-1].map(d=>e.order.at(d)),[s,r]=[n.map(d=>e.shape[d]??1),[t.at(-2)??1,t.at(-1)]],[o,l]=[0,1].map(d=>Jr(s[d],r[d]));function a(d,c){if(d===null||c===null)return p("span",{class:"more"},d===null?"\u22EE":
"\u22EF");let f=p("span",{class:"fill"});return[f.style.height,f.style.width]=[`${100*d/r[0]}%`,`${100*c/r[1]}%`],p("span",{class:"tile"},f,p("b",{},`${d}\xD7${c}`))}let i=p("div",{class:"tiles"},o.map(d=>l.map(c=>a(d,c))));return i.style.setProperty("--columns",l.length),[p("h4",{},Zr(e,n,s,r)),i]}var Qr=8,es="Point at an element or a cell.",ts=24;function ns({shape:e,names:t}){return[t?.indexOf("C")??-1,Math.max(e.length-3,0),...e.keys()].find(s=>e[s]>1)??0}function os(e,t,n,s){let r=p("span",{class:`cell order-${(e[n]??0)%Qr}`},s),o=e.reduce((l,a,i)=>i===n?l:l*t.shape[i]+a,0);return r.style.setProperty("--tint",`${14+46*o*(t.shape[n]??1)/oe(t.shape)}%`),r}function rs(e,t){let[n,s]=[e.shape.
at(-2)??1,e.shape.at(-1)??1];return[...Ne(e.shape.slice(0,-2))].map((r,o)=>{let l=p("div",{class:"grid"},t.slice(o*n*s,(o+1)*n*s));l.style.setProperty("--columns",s);let a=r.map((i,d)=>e.shape[d]>1&&`${de(e,d)}=${i}`);return p("figure",{},p("figcaption",{},a.filter(Boolean).join(" ")),l)})}function ss(e,t){let n=te(e)?"pad":"gap",s=o=>o>ts?p("span",{class:`cell ${n} run`},p("b",{},`${o.toLocaleString(
"en")} cells`)):Array.from({length:o},()=>p("span",{class:`cell ${n}`})),r=[...t.keys(),ce(e)].sort((o,l)=>o-l);return r.map((o,l)=>[s(o-(r[l-1]??-1)-1),t.get(o)?.[0]])}function is(e,t,n){let[s,r]=[te(e)?"pad":"gap",ce(e)],o=new Set([...t.keys()].sort((a,i)=>a-i).map(a=>Math.floor(a/n))),l=a=>{let d=Array.from({length:Math.min(n,r-a*n)},(c,f)=>a*n+f).map(c=>t.get(c)?.[0]??p("span",{class:`cell ${s}`}));
return p("figure",{class:"cache-line"},p("figcaption",{},`line ${a}`),p("div",{},d))};return new Map([...o].map(a=>[a,l(a)]))}function as(e,t,n,s){let r=e.at(-1);for(let o of[...n.values()].flat())o.classList.remove("hit","miss","now");for(let o of e)for(let l of[t.get(String(o.index)),n.get(o.address)[0]])l.classList.add(o.isMiss?"miss":"hit"),l.classList.toggle("now",o===r);for(let[o,l]of s)l.classList.
toggle("held",!!r?.held.includes(o))}function ls(e,t,n){let[s,r]=[ae(t),ns(t)],o=p("code",{class:"arithmetic"},es),l=t!==e&&te(e),a=t===e||l,i=new Map,d=[],c=new Map;for(let g of Ne(t.shape)){let v=Te(t,s,g),[m,x]=[0,1].map(()=>os(g,t,r,a?v:""));i.set(v,[...i.get(v)??[x],m]);for(let b of[m,x])b.addEventListener("pointerenter",()=>{for(let A of d)A.classList.remove("lit");d=i.get(v);for(let A of d)
A.classList.add("lit");o.textContent=(l?"In the miniature, ":"")+En(l?t:e,g)});c.set(String(g),m)}let f=["Elements",t!==e&&`, in miniature as ${t.shape.join("\xD7")}`,l&&t.tiles&&` with tiles of ${t.tiles[0].join("\xD7")}`,a&&`, each with its offset${l?" there":""}`,n?"; red was a miss, and green a hit":t.shape.length>1&&`; coloured by ${de(t,r)}`],u=n&&is(t,i,n);return{content:[p("h4",{},f),p("di\
v",{class:u?"planes walked":"planes"},rs(t,[...c.values()])),p("h4",{},u?"Memory, in cache lines; the blue ones are in the cache":"Memory, in reading order"),p("div",{class:u?"cache-lines walked":"strip"},u?[...u.values()]:ss(t,i)),o],mark:g=>as(g,c,i,u)}}function On(e,t){if(oe(e.shape)===0)return{content:p("p",{},"It has no elements.")};let n=Ye(e),{content:s,mark:r}=n?ls(e,n,t):{content:p("p",{},
"It has too many axes to draw its elements.")};return{content:[e.tiles&&Tn(e),s],mark:r}}var cs=160,ds=999,Cn=["rows","columns"],xt=(e,t)=>`${e} ${t}${e===1?"":"s"}`;function ps(e){if(!e)return"The cache is empty. Press Step or Play.";let t=`[${e.index.join(", ")}] lies in line ${e.line}`;return e.isMiss?`Miss: ${t}, which is loaded${e.evicted===void 0?"":` in place of line ${e.evicted}`}.`:`Hit: ${t}, which is in the cache.`}function bt(e,t){let n=[],s,r,o=(w,S)=>p("button",{onclick:S},
w),l=Cn.map(w=>o(`By ${w}`,()=>M({way:w}))),a=o("Step",()=>b(e.done+1)),i=o("Play",()=>r===void 0?A():b(e.done)),d=o("Finish",()=>b(n.length)),f=p("input",{type:"range",min:0,"aria-label":"Elements read",oninput:()=>b(f.valueAsNumber)}),u=p("input",{type:"number",min:1,max:ds,required:!0,oninput:N}),[h,g,v]=[p("p",{class:"count"}),p("p"),p("p",{class:"muted"})],m=p("div",{class:"walk"},p("div",{class:"\
buttons"},l,p("label",{},"Lines in the cache",u)),p("div",{class:"buttons"},a,i,d,f),p("div",{"aria-live":"polite"},h,g),v);function x(){let w=n[e.done-1];for(let[E,B]of Cn.entries())l[E].setAttribute("aria-pressed",String(B===e.way));[f.max,f.value]=[n.length,e.done],i.textContent=r===void 0?"Play":"Pause";let S=p("b",{},`${xt(w?.loads??0,"line")} loaded`);I(h,S,` for ${e.done} of ${xt(n.length,"\
element")}`),g.textContent=ps(w),s.mark(n.slice(0,e.done))}function b(w){clearInterval(r),[r,e.done]=[void 0,Math.min(w,n.length)],x(),t()}function A(){e.done===n.length&&(e.done=0),r=setInterval(()=>{e.done++,e.done<n.length&&m.isConnected?x():b(e.done)},cs),x()}function M(w){Object.assign(e,w),n=ft(s.spec,e.way,e.capacity),b(w.way?0:e.done)}function N(){u.validity.valid&&M({capacity:u.valueAsNumber})}
function k(w,S){s={spec:w,mark:S},n=ft(w,e.way,e.capacity),e.done=Math.min(e.done,n.length);let E=w.bits?"":`, if each has ${ut/8} bytes`;v.textContent=`Modelled, not measured. A line has ${pt} bytes: ${xt(_e(w),"element")}${E}. A full cache drops the line that was used longest ago. A real one holds thousands of lines.`,x()}return u.value=e.capacity,{element:m,follow:k}}var us="Axes in memory, outermost first. \u21C4 stores two the other way round.",fs="Axes as they are indexed. It is a view, so \u21C4 transposes it and moves nothing.",ms="Cache lines are drawn only where every element is. Use a small array, or a small slice near the start.",hs=4;function gs(e,t){let n=e.strides?[...e.shape.keys()]:e.order,s=r=>{let o=`Swap ${de(e,n[r-1])} and ${de(e,n[r])}`;return p(
"button",{class:"swap",title:o,"aria-label":o,onclick:()=>t(e.strides?vn(e,r):wn(e,r),r)},"\u21C4")};return n.map((r,o)=>[o>0&&s(o),p("span",{class:"axis"},p("b",{},de(e,r)),`: ${e.shape[r]}`)])}function Ln(e,{example:t,refusal:n}){e.placeholder=t??"not here",e.title=n??"",e.disabled=t===void 0&&!e.value}function wt(e,t,n){let s=n?.state??{},[r,o,l]=[p("div",{class:"picture"}),p("h4"),p("div",{class:"\
axes"})],[a,i,d]=[p("div"),p("div",{class:"buttons"}),p("div")],c=p("p",{class:"worse",role:"status"}),[f,u]=[0,1].map(()=>p("input",{spellcheck:"false",oninput:b})),h=p("div",{class:"fields"},p("label",{},"Slice",f),p("label",{},"Tile",u)),g=p("button",{onclick:A},"Cache lines"),[v,m]=[s.whole??e,s.shown??e],x=s.walk&&bt(s.walk,n.onChange);function b(){w(),Object.assign(s,{whole:v===e?null:v,shown:m,
slice:f.value,tile:u.value}),n?.onChange()}function A(){s.walk=s.walk?null:{way:"rows",capacity:hs,done:0},x=s.walk&&bt(s.walk,n.onChange),b(),g.focus({preventScroll:!0})}function M(E,B){v=E,b(),l.querySelectorAll(".swap")[B-1].focus({preventScroll:!0})}function N(E,B){return p("button",{onclick:()=>{[v,f.value,u.value]=[B,"",Oe(B)],b(),(f.disabled?u:f).focus({preventScroll:!0})}},E)}function k(){
let E=oe(m.shape)>0&&Ye(m)===m,{content:B,mark:O}=On(m,x&&E?_e(m):void 0);I(r,B),g.setAttribute("aria-pressed",String(!!x)),I(d,x&&(E?x.element:p("p",{class:"muted"},ms))),x&&E&&x.follow(m,O)}function w(){let E=v;try{E=kn(v,u.value),m=Sn(E,f.value),c.textContent=""}catch(R){if(!(R instanceof RangeError))throw R;c.textContent=R.message}Ln(f,gt(E)),Ln(u,ht(m));let B=!f.value&&u.value===Oe(e),O=!v.strides&&
String(v.order)!==String(e.order),F=t&&B&&O&&v.shape===e.shape;o.textContent=v.strides?fs:us,o.hidden=v.shape.length<2,k(),I(l,gs(v,M)),I(i,n&&g,F&&p("button",{onclick:()=>t(v.order)},"Pin this order"),m.strides&&N("Copy it",yn(m)),(v!==e||!B)&&N("Start again",e)),I(a,p("dl",{},$n(m).map(([R,H])=>[p("dt",{},R),p("dd",{},H)])),Mn(m).map(R=>p("p",{class:"muted"},R)))}[f.value,u.value]=[s.slice??"",s.
tile??Oe(e)],w();let S=p("div",{class:"words"},d,o,l,h,c,i,a);return p("div",{class:"memory"},r,S)}function An({text:e,isFaster:t,isSlower:n,error:s}){return(s||e)&&p("span",{class:s||n?"worse":t?"better":"muted"},s??e)}async function xs(e,t,n){for(let{order:s,predicted:r}of t){if(await new Promise(o=>setTimeout(o)),!r.isConnected)return;I(r,An(await n({action:"predict",key:e,layout:s})))}}function bs(e,{label:t,order:n},s,r){let[o,l]=[p("span",{class:"predicted"},r&&"\u2026"),p("div",{class:"b\
enchmarked"})];async function a(){d.disabled=!0;let c=An(await s({action:"benchmark",key:e,layout:n}));d.disabled=!1,c&&I(l,c)}let i=`Benchmark ${t} against the same strategy without it. Nothing is pinned`,d=p("button",{title:i,"aria-label":`Measure ${t}`,onclick:a},"Measure");return{order:n,predicted:o,element:p("li",{},p("code",{},t),o,d,l)}}function Nn({key:e,offers:t},{state:n,ask:s,request:r}){
let{canBenchmark:o,isTimed:l,predicts:a}=n.time??{};if(!o||!l)return null;let i=t.filter(d=>!d.present).map(d=>bs(e,d,s,a));return a&&xs(e,i,r),p("ul",{class:"offer-times","aria-label":"The change in time"},i.map(d=>d.element))}async function ws(e,t,n){for(let[{order:s,present:r},o]of t){if(await new Promise(c=>setTimeout(c)),!o.isConnected)return;let{change:l,fails:a,error:i}=await n(e,s);if(r&&!i&&!l)continue;let d=i||a||l>0?"worse":l<0?"better":"";if(i&&(o.title=i),i||l!==void 0){let c=i?"refused":a?"fails":ge(l);o.lastChild.replaceWith(p("small",{class:d},r?`now, ${c}`:c))}}}function _n(e,{act:t,price:n}){let s=i=>t(
{action:"pin",key:e.key,layout:i}),r=p("input",{placeholder:"other: 0,2,3,1","aria-label":"Another layout: letters, a dim order, channels_last, or XLA's braces",spellcheck:"false",async onkeydown(i){i.key!=="Enter"||!r.value.trim()||(r.defaultValue=r.value,await s(r.value)||(r.defaultValue=""))}}),o=e.offers.map(i=>{let d={"aria-pressed":String(i.present),title:`Pin to ${i.label}`,"aria-label":i.label,
"data-once":!0},c=p("small",{},i.present?"now":"\u2026");return[i,p("button",{...d,onclick:()=>s(i.order)},i.label,c)]}),[l,a]=[!1,!0].map(i=>o.filter(([d])=>d.present===i));return ws(e.key,e.pinned?l:[...l,...a],n),p("div",{class:"picker",role:"group","aria-label":"Layout"},o.map(([,i])=>i),r,e.pinned&&p("button",{class:"unpin","data-once":!0,onclick:()=>s(null)},"Unpin"))}var vs=8,ys={copies:[],results:[],operands:[]},ks=["axes","dim order","strides"];function Ss(e,t){let[n,s]=[p("dt",{},"fix"),p("dd",{"data-label":"fix"},"\u2026")];return setTimeout(async()=>{let{label:r,text:o,action:l,code:a}=s.isConnected?await t.request({action:"fix",copy:e}):{};if(!o)return;let i=l&&p("button",{class:"apply",onclick:()=>t.act(l)},"Apply");n.textContent=s.dataset.label=r,I(s,Y(
o,t)," ",i,a&&re({type:"code",code:a}))}),[n,s]}function $s({copy:e,card:t},n){let s=re(t,n);return s.prepend(pe(n.state.copies[e].kind)),n.editable&&s.querySelector("dl").append(...Ss(e,n)),s}var zn=(e,t)=>p("div",{},_n(e,t),Nn(e,t));function Ms({tensor:e,picker:t,reasons:n,facts:s,memory:r},o,l){let{scene:a,paint:i,changes:d,act:c,beside:f}=l,u=i.orderOf(e),h=p("span",{class:`chip ${i.classOf(e)}`},
u.letters||u.digits),g=t&&(m=>c({action:"pin",key:t.key,layout:m})),v=s.filter(([m])=>!r||!o||!ks.includes(m));return p("section",{class:"result"},p("h3",{},"Layout of ",ue(a.tensors[e].name,f),u.digits&&h),t&&zn(t,l),n.map(m=>p("p",{class:"reason"},Y(m,l))),nt([...v,...d?.tensors.has(e)?[["changed",d.tensors.get(e)]]:[]]),r&&(o?wt(r,g):Rn("In memory",()=>wt(r,g))))}function Rn(e,t,n=!1){let r=p("\
details",{open:n,ontoggle:()=>r.open&&r.children.length===1&&r.append(t())},p("summary",{},e));return r}function Es(e,t,n){let{scene:s,links:r,goTo:o,beside:l}=n,a=t.operands.find(({slot:h})=>h===e.slot),i=s.tensors[e.tensor],d=i?Q(i.name,()=>o(r.writers[e.tensor]),l):ue(e.name,l),c=p("span",{class:"muted"},i?.type??e.type,a&&`, read as ${a.order}`),f=typeof a?.picker?.key=="string"?"Pin this weig\
ht":"Pin this use",u=a?.picker&&Rn(f,()=>zn(a.picker,n),a.picker.pinned);return p("li",{value:e.slot},d," ",c,u)}function Ts(e,{navigation:t}){let n=o=>{let l=()=>{t.trace(o);for(let[a,i]of s)i.setAttribute("aria-pressed",t.traced()===a)};return[o,p("button",{"aria-pressed":String(t.traced()===o),onclick:l},`Trace ${o}`)]},s=["producers","consumers"].map(n),r=t.around(e).map((o,l)=>[l>0&&" \u203A ",
p("button",{class:"link",title:`Fold ${o.title}`,onclick:()=>t.fold(o)},o.label)]);return[r.length>0&&p("p",{class:"crumbs"},p("span",{class:"muted"},"Fold "),r),p("div",{class:"buttons"},s.map(([,o])=>o))]}function Bn(e,{operands:t,facts:n},s,r){let{scene:o,state:l,links:a,navigation:i,goTo:d}=r,[c,f]=[o.boxes[e],s??ys],u={...r,beside:c.name},h=l.notices.filter(m=>m.box===e),g=[...new Set(a.consumers(
e))],v=m=>p("li",{},Q(o.boxes[m].name,()=>d(m),c.name),` ${o.boxes[m].title}`);return[p("div",{class:"panel-head"},p("div",{},p("h2",{},c.title),ue(c.name)),p("button",{class:"close","aria-label":"Close",onclick:()=>i.select(null)},"\xD7")),h.map(({kind:m,text:x})=>p("p",{class:`notice ${m}`},x)),!s&&p("p",{class:"muted"},"To stay small, this report leaves out this node's reasons. The explorer in \
a notebook has them."),un(e,u),f.copies.map(m=>$s(m,u)),f.results.map((m,x)=>Ms(m,x===0,u)),t.length>0&&V("Operands",p("ol",{start:0},t.map(m=>Es(m,f,u)))),g.length>0&&V("Read by",ne(g,vs,v)),Ts(e,u),Ge(u),n.length>0&&V("From the file",nt(n))]}function Pn(){let e=new Map(ORDER_SLOTS.first.map((o,l)=>[o,l])),[t,n]=[[],[]];function s(o){let a=[...Array(ORDER_SLOTS.count).keys()].find(c=>![...e.values()].includes(c));if(a!==void 0)return a;let i=[...e.keys()].find(c=>!o.has(c)),d=e.get(i);return e.delete(i),d}function r(o){return o?o===ORDER_SLOTS.plain?"order-plain":e.has(o)?`order-${e.get(o)}`:"order-other":"order-none"}return{classOf:r,
entries:()=>t,inUse:()=>n,update(o){let[l,a]=[new Uint32Array(o.orders.length),new Map];for(let i=0;i<o.tensorOrders.length;i++)l[o.tensorOrders[i]]++;o.orders.forEach(({key:i},d)=>{i&&l[d]&&a.set(i,(a.get(i)??0)+l[d])}),n=o.orders.filter((i,d)=>l[d]),t=[...a].map(([i,d])=>({key:i,count:d})).sort((i,d)=>d.count-i.count);for(let{key:i}of t){let d=i===ORDER_SLOTS.plain||e.has(i)?void 0:s(a);d!==void 0&&
e.set(i,d)}}}}var In=`/* Drawing. The text sizes here match the widths that scene.py reserves. */

.drawing { position: relative; flex: 1; min-height: 0; }
.canvas { position: absolute; inset: 0; background: var(--canvas); cursor: grab; touch-action: none; user-select: none; }
.canvas:focus-visible { outline: 1px solid var(--accent); }
.canvas svg { display: block; }
.canvas [data-box] { cursor: pointer; }
.canvas text { fill: var(--ink); text-anchor: middle; }

.frame { fill: var(--frame); stroke: var(--rule); vector-effect: non-scaling-stroke; }
.canvas .frame-title { fill: var(--muted); font: 10.5px var(--mono); text-anchor: start; stroke: var(--frame); stroke-width: 5; stroke-linejoin: round; paint-order: stroke; }
.frame.backward, .legend .backward { fill: var(--backward-soft); stroke: var(--backward); stroke-opacity: 0.45; }
.outlines-only .frame { fill: var(--rule); stroke: none; }
.outlines-only .frame.backward { fill: color-mix(in srgb, var(--backward) 35%, var(--canvas)); }
.outlines-only .frame.copying { fill: var(--copy); }
.outlines-only .edge { display: none; }

.edge .line { fill: none; stroke: var(--order); stroke-width: var(--width, 2); stroke-dasharray: var(--dash, none); }
.edge .head { fill: var(--order); }
.edge.wraps { opacity: 0.45; }

.box rect { fill: var(--raised); stroke: var(--edge); }
.box .title { font-size: 12.5px; font-weight: 600; }
.canvas .box .name { fill: var(--muted); font: 10px var(--mono); }
.box.input rect, .box.output rect { fill: var(--frame); stroke: var(--ink); stroke-width: 1.3; }
.box.moves rect { fill: var(--copy-soft); stroke: var(--copy); }
.box:is(.unmodelled, .unsure) rect { fill: var(--warn-soft); stroke: var(--warn); stroke-dasharray: 4 2; }
.box.error rect { fill: var(--copy-soft); stroke: var(--copy); stroke-width: 2.5; stroke-dasharray: 6 3; }
.box.check rect { stroke: var(--order-4); stroke-width: 1.6; stroke-dasharray: 2 2; }
.bundle { cursor: zoom-in; }
.fold { cursor: zoom-out; }
.fold circle { fill: var(--raised); stroke: var(--edge); }
.fold:hover circle { stroke: var(--accent); }
.fold path { stroke: var(--muted); stroke-width: 1.5; }
.box.pruned { opacity: 0.35; }
.box:hover rect { stroke: var(--accent); }
.box.has rect { fill: var(--accent-soft); stroke: var(--accent); stroke-width: 2; }
.box.needs rect { fill: var(--needs-soft); stroke: var(--needs); stroke-width: 2; stroke-dasharray: 7 2; }
.box:is(.found, .traced) rect { stroke: var(--accent); stroke-width: 2; }
.dimmed .box:not(.selected, .has, .needs, .traced, .found) { opacity: 0.3; }
.dimmed :is(.pill, .edge, .copies) { opacity: 0.55; }
.box.selected rect { stroke: var(--accent); stroke-width: 3; }

.pill rect { fill: color-mix(in srgb, var(--order) 13%, var(--frame)); stroke: color-mix(in srgb, var(--order) 45%, var(--frame)); }
.pill text { font: 10.5px var(--mono); }
.pill .letters { fill: var(--order); font-weight: 700; }
.pill .digits { fill: var(--muted); }
.pill:is(.stub, .onward) rect { fill: var(--frame); stroke: var(--order); stroke-dasharray: 2 2; }
.pill.pinned rect { fill: var(--order); stroke: var(--ink); stroke-width: 2; }
.canvas .pill.pinned :is(text, tspan) { fill: var(--paper); }
.pill.changed:not(.pinned) rect { stroke: var(--order); stroke-width: 2.5; }
.pill.flash rect { animation: flash 1.1s var(--delay) ease-out; }
@keyframes flash { from { stroke: var(--order); stroke-width: 12; stroke-opacity: 0.5; } }

.mark { stroke-linejoin: round; }
.mark.explicit, .mark.in-kernel { fill: var(--copy); stroke: var(--frame); stroke-width: 1; }
.mark.inserted { fill: var(--frame); stroke: var(--copy); stroke-width: 2.5; }
.pill .growth { fill: var(--warn); font-weight: 700; }
.badge { fill: var(--copy); }
.canvas .badge-text { fill: var(--on-copy); font-size: 10px; font-weight: 650; }

.far text, .far .badge, .far .fold { display: none; }
.far .pill rect { fill: var(--order); stroke: none; }
.far .edge .line { stroke-width: 1; stroke-dasharray: none; vector-effect: non-scaling-stroke; }
.far .box rect { stroke-width: 0.5; vector-effect: non-scaling-stroke; }
.far .box:is(.selected, .error, .unmodelled, .found) rect { stroke-width: 3; }
.far .mark { stroke: var(--copy); transform: scale(2.4); transform-box: fill-box; transform-origin: center; }

.zoom { position: absolute; bottom: 10px; left: 10px; display: flex; gap: 4px; }
.zoom button { min-width: 28px; padding: 2px 8px; box-shadow: 0 1px 3px var(--shadow); }
.minimap { position: absolute; right: 10px; bottom: 10px; border-radius: 4px; outline: 1px solid var(--edge); background: var(--paper); box-shadow: 0 1px 6px var(--shadow); cursor: crosshair; touch-action: none; }
.minimap.hidden { display: none; }
.minimap .land { fill: var(--rule); }
.minimap .dots { stroke: var(--copy); stroke-width: 3; stroke-linecap: round; vector-effect: non-scaling-stroke; }
.minimap .lens { fill: var(--accent); fill-opacity: 0.15; stroke: var(--accent); stroke-width: 1.5; vector-effect: non-scaling-stroke; }

.legend { display: flex; flex-wrap: wrap; gap: 2px 14px; padding: 5px 12px; border-block: 1px solid var(--rule); font-size: 11.5px; }
.legend > span { display: flex; align-items: center; gap: 5px; white-space: nowrap; }
.legend .spacer { flex: 1; }

@media (prefers-reduced-motion: reduce) {
  .pill.flash rect { animation: none; }
}
`;var Dn=`/* Frame */

* { box-sizing: border-box; }
[hidden] { display: none !important; }

.explorer {
  position: relative; display: flex; flex-direction: column; height: 100%; overflow: clip; container-type: inline-size;
  border: 1px solid var(--rule); border-radius: 8px; background: var(--paper); color: var(--ink);
  font: 13px/1.45 Inter, system-ui, -apple-system, "Segoe UI", sans-serif; text-align: left;
}
:host(#explorer) .explorer { border-width: 1px 0 0; border-radius: 0; }
.explorer:fullscreen { border: 0; border-radius: 0; }
.explorer.alone { padding: 12px 16px; }

.explorer.slow::after {
  content: ""; position: absolute; top: 0; left: -30%; width: 30%; height: 3px; background: var(--accent);
  animation: busy 1s linear infinite;
}
@keyframes busy { to { transform: translateX(433%); } }

/* A change in one of these then lays out and paints nothing of the others. */
.drawing, .scroller, aside { contain: strict; }

main { display: flex; flex: 1; min-height: 0; }
.stage { position: relative; flex: 1; min-width: 0; }
.source, .drawn { position: absolute; inset: 0; }
.drawn { display: flex; flex-direction: column; }
/* The drawing keeps its size behind the code, so that it can follow the selection. */
[data-view="Code"] .drawn { visibility: hidden; }
[data-view="Drawing"] .source, [data-panel="false"] aside { display: none; }
.muted { color: var(--muted); }
code, .link { font: 11.5px/1.4 var(--mono); overflow-wrap: anywhere; }

button, select, input {
  padding: 3px 9px; border: 1px solid var(--rule); border-radius: 6px; background: var(--paper); color: inherit;
  font: inherit;
}
button, select, summary { cursor: pointer; }
button:hover:enabled, select:hover { border-color: var(--accent); }
button:disabled { cursor: default; opacity: 0.45; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -1px; }
.link, .close { padding: 0; border: 0; background: none; text-align: left; }
.link { color: var(--accent); cursor: pointer; }
.link:hover { text-decoration: underline; }
.close { padding: 0 4px; color: var(--muted); font-size: 18px; line-height: 1; }

/* Toolbar */

header { display: flex; align-items: center; gap: 6px 10px; padding: 6px 12px; border-bottom: 1px solid var(--rule); }
.model { display: flex; flex: 1 0 170px; flex-wrap: wrap; align-items: center; gap: 2px 12px; min-width: 0; font-size: 11px; line-height: 1.3; overflow-wrap: anywhere; }
h1 { flex-basis: 100%; margin: 0; font-size: 15px; font-weight: 650; }

.totals { display: flex; gap: 5px; }
.total { display: grid; flex: auto; gap: 1px; min-width: clamp(88px, 10cqw, 168px); padding: 4px 8px 6px; text-align: left; }
.total[aria-pressed="true"] { border-color: var(--accent); background: var(--accent-soft); }
.total .row { display: flex; flex-wrap: wrap; align-items: baseline; justify-content: space-between; gap: 0 6px; color: var(--muted); font-size: 11px; white-space: nowrap; }
.total .strategy { color: var(--ink); font-size: 12px; font-weight: 550; }
.total b { color: var(--ink); font-size: 16px; font-weight: 650; font-variant-numeric: tabular-nums; }
.total .bar { display: flex; overflow: hidden; height: 3px; border-radius: 2px; background: var(--rule); }
.total .bar .moved { background: var(--copy); }
.total .bar .padding { background: var(--padding); }
.padding, .total .row.padding { color: var(--warn); }
.change { font-weight: 600; }
.worse { color: var(--copy); }
.better { color: var(--good); }

.settings { display: contents; font-size: 12px; }
.settings label { display: flex; align-items: center; gap: 6px; max-width: 100%; color: var(--muted); white-space: nowrap; }
.settings select { min-width: 0; color: var(--ink); font-weight: 600; }
.settings input { width: 96px; }
.settings :is(select, input) { padding: 1px 4px; }
.history { display: grid; flex: none; gap: 4px; font-size: 12px; }
.history:has(> * + *) { grid-template-columns: auto auto; }
.history button { padding: 2px 5px; }
.history .full-screen { min-width: 28px; min-height: 23px; color: var(--muted); }
.full-screen span {
  display: block; width: 13px; height: 13px; margin: auto; border: 1.5px solid;
  mask: conic-gradient(at 5px 5px, transparent 75%, currentcolor 0) 0 0 / 8px 8px;
}
:fullscreen .full-screen { color: var(--accent); }

.notice { padding: 5px 8px; border-radius: 6px; background: var(--raised); overflow-wrap: anywhere; }
.notice.error { background: var(--copy-soft); color: var(--copy); }
.notice:is(.note, .unmodelled, .unsure) { background: var(--warn-soft); color: var(--warn); }
.banner { display: flex; align-items: center; gap: 6px; padding: 5px 12px; border-bottom: 1px solid var(--rule); border-radius: 0; }
.banner > span { max-height: 3em; overflow: auto; font-size: 12px; }
.banner > button { flex: none; }
.flag { padding: 0 9px; border: 0; border-radius: 10px; background: var(--warn); color: var(--paper); font-size: 12px; font-weight: 650; }
.flag.error { background: var(--copy); }
.flag:is(.check, .open) { background: var(--order-4); }

.message {
  position: absolute; top: 10px; left: 50%; z-index: 2; width: max-content; max-width: 80%; padding: 6px 12px; border-radius: 8px;
  background: var(--ink); color: var(--paper); box-shadow: 0 2px 10px var(--shadow); cursor: pointer; overflow-wrap: anywhere;
  transform: translateX(-50%);
}
.message.working { display: flex; align-items: center; gap: 12px; cursor: default; }
.message.working button { padding: 0 9px; color: var(--ink); }
.message.error { background: var(--copy); color: var(--on-copy); }

/* Commands */

nav { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 6px; padding: 5px 12px; border-bottom: 1px solid var(--rule); font-size: 12px; }
nav button { padding: 2px 7px; white-space: nowrap; }
nav button:has(+ .joined) { border-radius: 6px 0 0 6px; }
nav .joined { margin-left: -7px; border-radius: 0 6px 6px 0; }
:is(nav, .buttons) button[aria-pressed="true"] { border-color: var(--accent); background: var(--accent-soft); }
.views { display: flex; margin: -5px 6px -6px -4px; align-self: stretch; }
.views button { padding: 7px 9px 6px; border: 0; border-bottom: 2px solid transparent; border-radius: 0; background: none; color: var(--muted); font-weight: 600; }
.views button[aria-selected="true"] { border-color: var(--accent); color: var(--ink); }
.search { position: relative; flex: 1; min-width: 110px; max-width: 320px; margin-right: auto; }
.search input { width: 100%; padding: 2px 9px; }
.search input::-webkit-search-cancel-button { display: none; }
.count { color: var(--muted); font-size: 11.5px; font-variant-numeric: tabular-nums; white-space: nowrap; }
.search .count { position: absolute; top: 3px; right: 8px; }
.help { position: absolute; top: 8px; right: 8px; z-index: 3; grid-template-columns: repeat(3, auto 1fr); gap: 3px 10px; max-width: calc(100% - 16px); max-height: calc(100% - 16px); margin: 0; padding: 10px 14px; overflow: auto; border: 1px solid var(--edge); border-radius: 8px; background: var(--paper); box-shadow: 0 2px 10px var(--shadow); }
.help dt { text-align: right; white-space: nowrap; }
.help dd { font: inherit; font-size: 12px; }
kbd { padding: 0 5px; border: 1px solid var(--edge); border-radius: 4px; color: var(--ink); font: 11px var(--mono); }

/* Tables */

.tables { display: flex; flex: none; flex-direction: column; height: 22%; min-height: 96px; max-height: 210px; }
.tables > .bar { display: flex; align-items: center; justify-content: space-between; padding: 0 12px 0 4px; }
.tabs button { padding: 3px 8px 2px; border: 0; border-bottom: 2px solid transparent; border-radius: 0; font-size: 12px; }
.tabs button[aria-selected="true"] { border-color: var(--accent); font-weight: 600; }
.scroller { position: relative; flex: 1; overflow: auto; }
table { width: 100%; border-collapse: collapse; font-size: 12px; table-layout: fixed; }
th, td { padding: 2px 6px 2px 12px; overflow: hidden; text-align: left; text-overflow: ellipsis; white-space: nowrap; }
th { position: sticky; top: 0; z-index: 1; background: var(--raised); color: var(--muted); font-size: 11px; font-weight: 550; }
th button { width: 100%; padding: 0; border: 0; background: none; text-align: left; }
th[aria-sort="descending"] button::after { content: " \u2193"; }
th[aria-sort="ascending"] button::after { content: " \u2191"; }
tr[data-box] { cursor: pointer; }
tr[data-box]:hover { background: var(--raised); }
tr[data-box].selected { background: var(--accent-soft); }
td.tail, td.orders { font: 11.5px var(--mono); }
td.whole { overflow-wrap: anywhere; white-space: normal; }
td.tail { direction: rtl; }
td.size span:first-child { display: inline-block; width: 58px; font-variant-numeric: tabular-nums; text-align: right; }
.size-bar { display: inline-block; height: 7px; margin-left: 6px; border-radius: 2px; background: var(--copy); opacity: 0.7; width: 36px; transform: scaleX(max(var(--value) / var(--largest), 0.03)); transform-origin: left; }
.traffic .size-bar { background: var(--padding); }
.plain .size-bar { background: var(--order-plain); }
td.kind svg { margin-right: 4px; vertical-align: -3px; }
tr.wide td { padding-block: 10px; color: var(--muted); }

@container (max-width: 1100px) {
  .legend .hint { display: none; }
}

@container (max-width: 800px) {
  header { flex-wrap: wrap; }
  .totals { flex: 1 0 100%; order: 1; }
  .help { grid-template-columns: repeat(2, auto 1fr); }
}
`;var Fn=`/* On a phone the parts stand one below the other, each as tall as it needs, and the page scrolls. */

@container (max-width: 640px) {
  main { flex-direction: column; overflow-y: auto; }
  :host(#explorer) main { overflow: visible; }
  .stage, [data-view="Drawing"] .drawn { display: contents; }
  main > *, .drawn > *, .source { flex: none; }
  .source { position: static; overflow: visible; }
  [data-view="Code"] .drawn { display: none; }
  .drawing { flex: none; height: clamp(320px, 60svh, 520px); }
  aside { width: auto; contain: none; overflow: visible; border-left: 0; }
  [data-view="Code"] aside { position: sticky; bottom: 0; z-index: 2; max-height: 45svh; background: var(--paper); box-shadow: 0 -2px 10px var(--shadow); }
  .tables { order: 1; height: 280px; max-height: none; border-top: 1px solid var(--rule); }
  .stepper p { height: 8.8em; }
  .views { margin-block: 0; }
  .views button { padding-block: 3px; }
  .search { flex-basis: calc(100% - 150px); max-width: none; }
  .line-strip { scroll-margin: 90px 0 47svh; }
  .totals { flex-wrap: wrap; }
  .total { flex: 1 1 100px; }
  .help { grid-template-columns: auto 1fr; }
  .minimap { display: none; }
  .scroller table { table-layout: auto; }
  .scroller :is(th, td):is(:nth-child(3), :nth-child(5)) { display: none; }
}

/* On paper, \`.paper\` takes the place of all that scrolls. */

.paper { display: none; }

@media print {
  .explorer, :host(#explorer) .explorer { display: block; height: auto; overflow: visible; border: 0; container-type: normal; print-color-adjust: exact; }
  main, nav, .history, .settings, .banner, .paper .fold { display: none; }
  header { flex-wrap: wrap; padding-inline: 0; break-inside: avoid; }
  .paper { display: block; }
  .paper .code-line { position: static; break-inside: avoid; }
  .paper :is(.heading, .function) { break-after: avoid; }
  .paper .line-strip { display: none; }
  .paper h2 { margin: 14px 0 4px; break-after: avoid; }
  .paper table { font-size: 11px; table-layout: auto; }
  .paper :is(th, td) { position: static; border-bottom: 1px solid var(--rule); direction: ltr; overflow-wrap: anywhere; white-space: normal; }
  .paper :is(th, td.size, td.kind) { white-space: nowrap; }
  .paper tr { break-inside: avoid; }
  .paper .legend { margin-bottom: 8px; break-after: avoid; }
  .paper .canvas { position: static; background: none; column-gap: 10px; }
  .paper .canvas svg { max-width: 100%; margin: 0 auto 4px; break-inside: avoid; }
}
`;var jn=`/* The stepper, between the commands and the drawing. Its height is fixed, so that the drawing never jumps. */

.stepper { padding: 6px 12px; border-bottom: 1px solid var(--rule); background: var(--raised); }
.stepper > div { display: flex; align-items: center; gap: 5px; }
.stepper > div button { min-width: 30px; padding: 1px 9px; }
.stepper button:nth-child(2):not(.link) { width: 60px; }
.stepper input { flex: 1; min-width: 0; margin: 0 6px; padding: 0; accent-color: var(--accent); }
.stepper p { height: 4.4em; margin: 4px 0 0; overflow: auto; }
.stepper:not([hidden]) ~ .tables { display: none; }
.action { margin-right: 6px; padding: 0 7px; border-radius: 9px; background: var(--accent); color: var(--paper); font-size: 11.5px; font-weight: 650; }
.action.seed { background: var(--good); }
.action.stop { background: var(--warn); }
.action:is(.copy, .fail) { background: var(--copy); }
`;var Hn=`/* The memory view */

.memory { --cell: 17px; display: flex; flex-direction: column-reverse; margin-top: 4px; }
.alone .memory { --cell: 26px; flex-flow: row wrap; gap: 0 32px; margin: 0; }
.alone .picture { flex: 1 1 420px; min-width: 0; }
.alone .words { flex: 0 1 320px; }
.memory h4 { margin: 8px 0 4px; color: var(--muted); font-size: 11.5px; font-weight: 550; }
.memory p { margin: 6px 0; font-size: 12px; }

.axes { display: flex; flex-wrap: wrap; align-items: center; gap: 2px; }
.axis { padding: 2px 8px; border: 1px solid var(--edge); border-radius: 6px; background: var(--raised); font: 11.5px/1.4 var(--mono); }
.swap { padding: 0 4px; border-color: transparent; color: var(--accent); }

.planes { display: flex; flex-wrap: wrap; gap: 4px 10px; overflow-x: auto; }
.planes figure { margin: 0; padding: 2px; }
.memory figcaption { color: var(--muted); font: 10px/1.4 var(--mono); }
.grid, .strip { display: grid; gap: 1px; }
.grid { grid-template-columns: repeat(var(--columns), var(--cell)); }
.strip { grid-template-columns: repeat(auto-fill, var(--cell)); row-gap: 4px; }
.cell { height: var(--cell); border-radius: 2px; background: color-mix(in srgb, var(--order) var(--tint), var(--paper)); box-shadow: inset 0 -2px var(--order); font: calc(var(--cell) * 0.42 + 1px) / var(--cell) var(--mono); text-align: center; cursor: crosshair; }
.cell.gap { box-shadow: inset 0 0 0 1px var(--edge); }
.cell.pad, .tile { background: repeating-linear-gradient(135deg, var(--padding) 0 1px, var(--warn-soft) 1px 5px); }
.cell.lit { z-index: 1; outline: 2px solid var(--ink); }
.arithmetic { display: block; min-height: 2.8em; margin-top: 8px; }
.alone .arithmetic { min-height: 0; font-size: 13px; }
.cell.run { grid-column: span 4; cursor: default; }
.cell.run b, .tile b { padding: 0 3px; border-radius: 3px; background: var(--paper); font-weight: 400; }

.tiles { display: grid; grid-template-columns: repeat(var(--columns), minmax(0, 130px)); gap: 3px; }
.tiles .more { color: var(--muted); text-align: center; place-self: center; }
.tile { position: relative; height: 34px; border: 1px solid var(--edge); }
.tile .fill { display: block; min-width: 2px; min-height: 2px; background: color-mix(in srgb, var(--order-0) 55%, var(--paper)); }
.tile b { position: absolute; right: 2px; bottom: 2px; font: 10px var(--mono); }

.memory .fields { display: flex; gap: 8px; margin-top: 8px; }
.memory label { display: flex; flex: 1; align-items: center; gap: 5px; color: var(--muted); font-size: 12px; }
.memory label:first-child { flex: 1.5; }
.memory input { flex: 1; width: 0; padding: 2px 6px; color: var(--ink); font: 11.5px/1.4 var(--mono); }
.memory :is(p, .buttons):empty { margin: 0; }
.memory input:disabled { opacity: 0.55; }

/* Cache lines, and the walk over them */

.cache-lines, .cache-line div { display: flex; flex-wrap: wrap; gap: 1px; }
.cache-lines { gap: 3px; }
.cache-line { margin: 0; padding: 0 2px 2px; border: 2px solid var(--rule); border-radius: 6px; }
.cache-line .cell { width: var(--cell); }
.cache-line.held { border-color: var(--accent); background: var(--accent-soft); }
.cache-line.held figcaption { color: var(--accent); font-weight: 700; }
.alone .cache-line { --cell: 22px; }
.walked .cell:not(.gap, .pad) { background: var(--canvas); box-shadow: inset 0 -2px var(--edge); }
.walked .cell.cell.hit { background: color-mix(in srgb, var(--good) 22%, var(--paper)); box-shadow: inset 0 -2px var(--good); }
.walked .cell.cell.miss { background: var(--copy); box-shadow: none; color: var(--on-copy); font-weight: 700; }
.cell.now { z-index: 1; outline: 2px solid var(--ink); }
.walk { margin-bottom: 12px; padding-bottom: 4px; border-bottom: 1px solid var(--rule); }
.walk .buttons { align-items: center; flex-wrap: nowrap; }
.walk button, .walk label { white-space: nowrap; }
.walk label { margin-left: 6px; }
.walk input[type="range"] { padding: 0; border: 0; accent-color: var(--accent); }
.walk input[type="number"] { min-width: 48px; padding-right: 0; }
.walk input:invalid { border-color: var(--copy); }
.walk .count b { color: var(--ink); font-size: 17px; }
.walk .count + p { min-height: 2.9em; }
`;var Un=`/* The findings: above the code, or at the top of the side panel */

.findings { container: findings / inline-size; font-size: 12.5px; overflow-wrap: anywhere; }
.findings:empty { display: none; }
.source .findings { max-width: 1200px; padding: 8px 14px 4px; }
.findings p { margin: 4px 0; }
.findings .lead { margin: 0 0 6px; font-size: 13px; }
.findings .lead button { padding: 0 7px; font-size: 12px; }
.findings > :is(.note, .muted) { font-size: 11.5px; }
.findings > details > summary { margin-top: 2px; color: var(--accent); font-size: 12px; }
.findings details :is(section, details) { margin-top: 8px; }
.findings table { table-layout: auto; }
.findings :is(th, td) { position: static; padding-left: 0; background: none; white-space: normal; }

.recommendation { padding: 6px 0; border-top: 1px solid var(--rule); }
.recommendation .figure { font-size: 13.5px; font-variant-numeric: tabular-nums; }
.recommendation p { margin: 0; }
.recommendation .step { color: var(--muted); }
.recommendation .step b { color: var(--ink); font-weight: 550; }
.recommendation :is(.apply, .copyable) { margin: 4px 0 2px; }
.recommendation dd { font: inherit; }
.recommendation .apply { border-color: var(--accent); color: var(--accent); font-weight: 550; }

.copyable { display: flex; align-items: flex-start; gap: 6px; margin-top: 6px; padding: 3px 3px 3px 8px; border-radius: 6px; background: var(--raised); }
.copyable pre { flex: 1; min-width: 0; margin: 0; padding: 2px 0; }
.recommendation pre { max-height: 8.8em; overflow-y: auto; }
.copy-code { flex: none; padding: 0 7px; font-size: 11.5px; }

/* With room, a finding is one row: what it gains, why, and what to do. */
@container findings (min-width: 600px) {
  .recommendation { display: grid; grid-template-columns: 104px 1fr; gap: 12px; padding: 5px 0; }
  .recommendation .figure { font-size: 12.5px; text-align: right; }
  .recommendation p { display: inline; }
  .recommendation .cause::after { content: " "; }
  .recommendation > div:has(> .apply) { position: relative; min-height: 28px; padding-right: 140px; }
  .recommendation .apply { position: absolute; top: 0; right: 0; width: 130px; margin: 1px 0; padding-inline: 2px; font-size: 12px; }
  .recommendation .copyable:has(+ details:not([open])) { display: inline-flex; width: calc(100% - 68px); }
  .recommendation details:not([open]) { display: inline-block; margin-left: 6px; }
}
`;var Gn=`/* Side panel */

aside { display: flex; flex: none; flex-direction: column; width: clamp(300px, 33%, 420px); border-left: 1px solid var(--rule); font-size: 12.5px; }
.page { flex: 1; min-height: 0; padding: 12px 14px; overflow: auto; }
.dock { flex: none; max-height: 50%; padding: 6px 14px 8px; overflow: auto; border-top: 1px solid var(--rule); }
.dock h3 { margin: 0; }
.dock .buttons { margin-top: 4px; }
.dock [aria-invalid="true"] { border-color: var(--copy); color: var(--copy); }
aside p { margin: 6px 0; }
.page > section:not(:first-child), .panel-head + * { margin-top: 14px; }
.panel-head { display: flex; align-items: flex-start; justify-content: space-between; }
.panel-head code { color: var(--muted); }
h2 { margin: 0; font-size: 15px; font-weight: 650; overflow-wrap: anywhere; }
h3 { margin: 0 0 4px; color: var(--muted); font-size: 12px; font-weight: 600; }
h3 code { color: var(--ink); }
.chip { margin-left: 6px; padding: 1px 7px; border-radius: 9px; background: color-mix(in srgb, var(--order) 14%, transparent); color: var(--order); font: 700 11px var(--mono); }

dl { display: grid; grid-template-columns: auto 1fr; gap: 1px 10px; margin: 6px 0 0; }
dt { color: var(--muted); font-size: 12px; }
dd { margin: 0; font: 11.5px/1.5 var(--mono); overflow-wrap: anywhere; }
ol, ul { margin: 0; padding-left: 20px; }
ul { padding: 0; list-style: none; }
li { margin: 3px 0; }
li::marker, summary { color: var(--muted); font-size: 11.5px; }
li.pin { display: flex; align-items: flex-start; justify-content: space-between; gap: 8px; }
li.pin > :last-child:not(:first-child) { flex: none; }

.card { margin-top: 10px; padding: 8px 10px; border-radius: 8px; background: var(--copy-soft); overflow-wrap: anywhere; }
.card > svg { margin-right: 4px; vertical-align: -2px; }
.card > b { color: var(--copy); }
.card dl { gap: 5px 8px; }
.card dt { padding-top: 1px; font-size: 11px; font-weight: 650; }
.card dd:not([data-label="line"], [data-label="code"], [data-label="module"]) { font: inherit; }
dt[data-label="has"] { color: var(--accent); }
dt[data-label="needs"] { color: var(--needs); }

p.note { color: var(--warn); }
.buttons { display: flex; flex-wrap: wrap; gap: 4px; margin-top: 8px; font-size: 12px; }
.crumbs { margin-top: 14px; }
pre { margin: 6px 0 0; padding: 6px 8px; border-radius: 6px; background: var(--raised); font: 11.5px/1.4 var(--mono); white-space: pre-wrap; overflow-wrap: anywhere; }

.size-fields label { display: flex; align-items: center; gap: 8px; margin: 3px 0; }
.size-fields code { flex: 2; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.size-fields input { flex: 3; width: 0; font: 11.5px/1.4 var(--mono); }

.picker { display: flex; flex-wrap: wrap; gap: 4px; margin: 6px 0; }
.picker button, .picker input { padding: 3px 8px; font: 11.5px/1.4 var(--mono); }
.picker button[aria-pressed="true"] { border-color: var(--accent); background: var(--accent); color: var(--paper); font-weight: 700; }
.picker small { display: block; color: var(--muted); font-size: 10px; font-weight: 400; }
.picker small.worse { color: var(--copy); }
.picker small.better { color: var(--good); }
.picker [aria-pressed="true"] small { color: inherit; }
.picker input { flex: 1; width: 120px; min-width: 120px; }
.picker .unpin { font-family: inherit; }

aside table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
aside table :is(th, td) { padding: 2px 8px 2px 0; text-align: left; vertical-align: top; }
`;var Wn=`/* The source view */

.source { overflow: auto; container: code / inline-size; background: var(--paper); }
.source:focus-visible { outline-width: 1px; }
.listing { --copies-width: 0px; --traffic-width: 0px; --time-width: 0px; --margin: calc(var(--copies-width) + var(--traffic-width) + var(--time-width)); padding-bottom: 12px; }
.listing section { border-top: 1px solid var(--rule); }
.listing section:has([aria-expanded="true"]) { padding-bottom: 6px; }

.code-line { display: flex; align-items: baseline; padding-right: 12px; font-size: 11.5px; line-height: 20px; }
.code-line > code { flex: 1; min-width: 0; padding-left: var(--indent); text-indent: calc(-1 * var(--indent)); font-size: 12px; line-height: 20px; white-space: pre-wrap; }
.code-line i, .code-line .comment { color: var(--muted); }
.code-line .keyword { color: var(--needs); }
.code-line .string { color: var(--good); }
.line-number { flex: none; width: 50px; padding-right: 12px; color: var(--muted); font: 11px/20px var(--mono); text-align: right; user-select: none; }
.code-line[data-place] { cursor: pointer; }
.code-line[data-place]:hover { background: var(--raised); }
.code-line.copying, .code-line.copying:hover { background: var(--copy-soft); }
.code-line.found { box-shadow: inset 3px 0 var(--accent); }
.code-line.selected, .code-line.selected:hover { background: var(--accent-soft); box-shadow: inset 3px 0 var(--accent); }

.margin { flex: none; min-width: var(--width); padding-left: 8px; font-variant-numeric: tabular-nums; text-align: right; white-space: nowrap; user-select: none; }
.margin b { font-weight: 650; }
.margin small { color: var(--muted); font-size: 10.5px; }
.margin.copies { --width: var(--copies-width); }
.margin.traffic { --width: var(--traffic-width); }
.margin.small { color: var(--muted); }
.margin.copies b { color: var(--copy); }
.margin.traffic b { color: var(--warn); }
.margin.time { --width: var(--time-width); background: linear-gradient(to left, var(--heat) var(--share, 0%), transparent 0) right bottom / calc(100% - 12px) 3px no-repeat; }

.code-line.heading { position: sticky; top: 0; z-index: 1; padding-block: 1px; border-top: 1px solid var(--rule); background: var(--raised); color: var(--muted); font-size: 11px; font-weight: 550; }
.heading > :last-child { padding-left: 50px; }
.heading .margin, .margin.time:empty { background: none; text-transform: capitalize; }
.code-line.function { padding-block: 2px; }
.function button { position: relative; flex: 1; min-width: 0; padding: 0 0 0 50px; border: 0; background: none; color: var(--muted); text-align: left; overflow-wrap: anywhere; }
.function button::before { content: "\u25B8"; position: absolute; margin-left: -22px; }
.function [aria-expanded="true"]::before { content: "\u25BE"; }
.function button span { margin-right: 8px; }
.function button b { display: inline-block; color: var(--ink); font-size: 12px; font-weight: 600; }
.gap .link { color: var(--muted); font-family: inherit; }

.line-strip { display: flex; flex-wrap: wrap; align-items: baseline; gap: 4px 6px; padding: 2px 12px 7px calc(50px + var(--margin)); background: var(--accent-soft); box-shadow: inset 3px 0 var(--accent); font-size: 11.5px; }
.line-strip > span { flex-basis: 100%; }
.line-strip > span:empty { display: none; }
.line-strip button:not(.link) { padding: 0 7px; font: 11px/17px var(--mono); overflow-wrap: anywhere; }
.line-strip [aria-pressed="true"] { border-color: var(--accent); color: var(--accent); }
.line-strip .link { margin-left: 6px; font: inherit; }

/* Beside the code, a card need not quote it. */
[data-view="Code"] .card :is([data-label="code"], [data-label="all"]) { display: none; }

/* Where there is no room beside the code, a line's figures stand under it. */
@container code (max-width: 560px) {
  .code-line { flex-wrap: wrap; padding-left: 44px; }
  .code-line > code, .function button { flex-basis: 100%; }
  .line-number { width: 44px; margin-left: -44px; padding-right: 8px; }
  .margin, .margin.time { order: 1; min-width: 0; padding: 0 10px 2px 0; background: none; }
  .margin:empty, .heading .margin, .margin.small, .code-line:has(+ .line-strip > span:not(:empty)) .margin { display: none; }
  .margin::before { color: var(--muted); }
  .margin.copies::before { content: "copies "; }
  .margin.traffic::before { content: "traffic "; }
  .margin.time::before { content: "time "; }
  .line-strip { padding-left: 44px; }
  .heading > :last-child, .function button { padding-left: 0; }
}
`;var Vn=`/* Time */

[data-heat="1"] { --heat-share: 10%; }
[data-heat="2"] { --heat-share: 20%; }
[data-heat="3"] { --heat-share: 34%; }
[data-heat="4"] { --heat-share: 52%; }
[data-heat="5"] { --heat-share: 74%; }
[data-heat="6"] { --heat-share: 100%; }
[data-heat] { --heat-fill: color-mix(in srgb, var(--heat) var(--heat-share, 0%), var(--raised)); }
.canvas .box[data-heat] rect { fill: var(--heat-fill); }
.canvas .box[data-heat]:not([data-heat="0"]) .name { fill: var(--ink); }

.heat-legend { border-bottom: 0; }
.heat-legend i { width: 16px; height: 10px; border: 1px solid var(--edge); border-radius: 3px; background: var(--heat-fill); }
.timed .size-bar { background: var(--heat); opacity: 1; }

.total.fastest { align-content: start; }
.remark { color: var(--muted); }
.offer-times { flex: 1 0 100%; margin-bottom: 6px; font-size: 11.5px; }
.offer-times li { display: grid; grid-template-columns: auto 1fr auto; align-items: baseline; gap: 0 8px; }
.offer-times button { padding: 0 7px; }
.offer-times .benchmarked { grid-column: 1 / -1; overflow-wrap: anywhere; }
`;var Kn=`/* Themes. The colours' variables come from palette.py. */

:host { display: block; }

.explorer {
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
  color-scheme: light;
}

.explorer.dark { color-scheme: dark; }

.order-0 { --order: var(--order-0); }
.order-1 { --order: var(--order-1); --dash: 6 3; }
.order-2 { --order: var(--order-2); --dash: 2 2.5; }
.order-3 { --order: var(--order-3); --dash: 8 2.5 2 2.5; }
.order-4 { --order: var(--order-4); --dash: 12 3; }
.order-5 { --order: var(--order-5); --dash: 3.5 5; }
.order-6 { --order: var(--order-6); --dash: 7 2 2 2 2 2; }
.order-7 { --order: var(--order-7); --dash: 2 2 2 6; }
.order-other { --order: var(--order-other); --dash: 1 4; }
.order-plain { --order: var(--order-plain); --width: 1.3; }
.order-none { --order: var(--order-none); --width: 1; }
`;function Yn(){let e=[Kn,Dn,In,Wn,Gn,Un,Hn,Vn,jn,Fn];return p("style",{},[THEME_COLOURS,...e].join(""))}function qn(e){let t=matchMedia("(prefers-color-scheme: dark)");function n(){let{jpThemeLight:r,vscodeThemeKind:o}=document.body.dataset,l=r?r==="false":o&&!o.includes("light");e.classList.toggle("dark",l??t.matches)}let s=new MutationObserver(n);return s.observe(document.body,{attributeFilter:["data-jp-theme-light","data-vscode-theme-kind"]}),t.addEventListener("change",n),n(),()=>{s.disconnect(),
t.removeEventListener("change",n)}}var Xe=()=>({count:0,bytes:0,seconds:null,isUnsized:!1});function Xn(e,t,n){let s=new Map(e.places.map((d,c)=>[d,c])),r=e.places.map(()=>new Set);for(let d of[e.own,e.inner])d.forEach((c,f)=>{r[c]?.add(f)});let o=e.places.map(()=>({copies:Xe(),traffic:Xe(),seconds:null,boxes:[]})),l={copies:new Map,traffic:new Map};for(let d of["copies","traffic"])for(let{box:c,bytes:f,line:u}of t[d]){l[d].set(c,(l[d].
get(c)??0)+(f??1));for(let h of[u?.source,u?.library_line].map(g=>s.get(g??""))){if(h===void 0)continue;let g=o[h][d];[g.count,g.bytes]=[g.count+1,g.bytes+(f??0)],g.isUnsized||=f===null,c!==null&&r[h].add(c)}}let a=new Map(n?.nodes.map(d=>[d.box,d.seconds])),i=[l.copies,l.traffic,a];return o.forEach((d,c)=>{d.boxes=[...r[c]].sort((f,u)=>i.reduce((h,g)=>h||(g.get(u)??0)-(g.get(f)??0),0)),n&&Object.
assign(d,Is(n.lines.places[e.places[c]]??{}))}),o}function Is({copies:e=0,traffic:t=0,seconds:n=0,...s}){let r=(o,l)=>{let[a,i]=[s[`${l}_bytes`]??0,s[`${l}_seconds`]||null];return{count:o,bytes:a,seconds:i,isUnsized:o>0&&!a}};return{copies:r(e,"copy"),traffic:r(t,"traffic"),seconds:n||null}}function Jn(e){let t=(s,r)=>s===null&&r===null?null:(s??0)+(r??0),n=(s,r)=>({count:s.count+r.count,bytes:s.bytes+
r.bytes,seconds:t(s.seconds,r.seconds),isUnsized:s.isUnsized||r.isUnsized});return{copies:e.map(s=>s.copies).reduce(n,Xe()),traffic:e.map(s=>s.traffic).reduce(n,Xe()),seconds:e.map(s=>s.seconds).reduce(t,null),boxes:[]}}var Zn=["copies","traffic","time"],[Ds,Fs,js]=[7,6.6,18],Hs=.02,Us={copies:"The same elements written again in another order",traffic:"Other moves of data, such as cat, repeat, pad and casts. They are in no total of the copies",time:"The measured time of all the line's ops, with its copies and traffic"},eo=({bytes:e,isUnsized:t})=>t&&!e?"size ?":(t?"\u2265 ":"")+Z(e);function Qn(e,t,n){let s=e.seconds===
null?"":`, ${ee(e.seconds)}`,r=`${e.count.toLocaleString("en")} ${e.count===1?t:n}`;return e.count>0&&`${r} (${eo(e)}${s})`}function vt(e,t,n){let s=e.some(({traffic:i})=>i.count>0),r=Zn.filter(i=>({copies:!0,traffic:s,time:t})[i]);function o(i){let d=n&&i.seconds!==null?ee(i.seconds):eo(i),c=i.count>1&&p("small",{},` in ${i.count.toLocaleString("en")}`);return i.count>0&&[p("b",{},d),c]}function l(i,d){
if(i!=="time")return p("span",{class:`margin ${i}`},d&&o(d[i]));let c=p("span",{class:"margin time"},d?.seconds?ee(d.seconds):null),f=(d?.seconds??0)/(t??1);return c.style.setProperty("--share",`${100*f}%`),c.classList.toggle("small",f<Hs),c}function a(i){let d=e.reduce((c,f)=>Math.max(c,l(i,f).textContent.length),0);return r.includes(i)?Math.max(d,Ds)*Fs+js:0}return{fit(i){for(let d of Zn)i.style.
setProperty(`--${d}-width`,`${a(d)}px`)},heading:()=>r.map(i=>p("span",{class:`margin ${i}`,title:Us[i]},i)),cells:i=>r.map(d=>l(d,i)),sentence({copies:i,traffic:d,seconds:c}){if(!t)return"";let f=c&&t&&`its ops took ${ee(c)} (${fe(c/t)})`;return[...[Qn(i,"copy","copies")||"No copies",Qn(d,"other move","other moves")],f].filter(Boolean).join(" \xB7 ")}}}var Gs="and as assert async await break class continue def del elif else except finally for from if import in is lambda not or pass raise return try while with yield None True False",Ws=new RegExp(["(?<comment>#.*)",String.raw`(?<string>"{3}[^]*?(?:"{3}|$)|'{3}[^]*?(?:'{3}|$)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')`,String.raw`(?<keyword>\b(?:${Gs.replaceAll(" ","|")})\b)`].join("|"),"g");function to(e){
let t=e.reduce((l,a)=>a.trim()?Math.min(l,a.search(/\S/)):l,1/0),n=e.map(l=>l.slice(t).replaceAll(`
`," ")).join(`
`),s=[[]],r=(l,a)=>{for(let[i,d]of l.split(`
`).entries())i>0&&s.push([]),d&&s[s.length-1].push([d,a])},o=0;for(let{0:l,index:a,groups:i={}}of n.matchAll(Ws))r(n.slice(o,a),""),r(l,Object.keys(i).find(d=>i[d])??""),o=a+l.length;return r(n.slice(o),""),s}var Vs=24,no=2,Ks=3,Ys=8,qs=60,Xs=.05,oo=8,Js="The file holds only the numbers of its source lines, so each shows the ops that it made.";function Zs(e){return e.style.setProperty("--indent",`${Math.min(Math.max(e.textContent.search(/\S/),0),16)+2}ch`),e}function ro(e,{goTo:t,showDrawing:n}){let[s,r]=[p("div"),p("div",{class:"listing",role:"group","aria-label":"Lines"})],o=p("div",{class:"source",tabindex:0,
role:"region","aria-label":"Code"},s,r),l=null,a=[],i=vt([],null,!1),d=1/0,c=[],f=new Map,u=new Set,h=null,[g,v]=[-1,new Set],m=({lines:$})=>Jn($.map(([,,T])=>a[T]).filter(Boolean)),x=$=>!!($&&($.copies.count||$.traffic.count||($.seconds??0)>=d));function b(){l=e.code;let{functions:$}=l,T=new Map($.map(C=>[C,m(C)])),y=C=>{let{copies:D,traffic:K,seconds:X}=T.get(C)??m(C);return[-Number(C.isLibrary),
D.seconds??0,D.bytes,K.bytes,X??0]};c=$.toSorted((C,D)=>y(D).reduce((K,X,he)=>K||X-y(C)[he],0));let z=c.filter(({lines:C})=>C.some(([,,D])=>x(a[D]))),j=$.reduce((C,{lines:D})=>C+D.length,0)<=qs?c:[c[0],...(z.length?z:c).slice(0,Ys)];[f,u,g]=[new Map(j.map(C=>[C,!0])),new Set,-1]}let A=$=>[...Map.groupBy(a[$].boxes,T=>e.boxes[T].title)],M=([$,T])=>T.length>1?`${$} \xD7${T.length.toLocaleString("en")}`:
$;function N($){function T(C){let D=C[1].indexOf(h??-1),K=C[1].length>1?"Click again for the next of them":null,X=()=>t(C[1][(D+1)%C[1].length]);return p("button",{"aria-pressed":String(D>=0),title:K,onclick:X},M(C))}let y=A($).filter(([,C],D)=>D<oo||C.includes(h??-1)),z=[e.code.inner,e.code.own].map(C=>C[h??-1]).find(C=>C!==$),P=z===e.code.own[h??-1]?"called from":"leads to",j=()=>H(z??-1);return p(
"div",{class:"line-strip"},p("span",{class:"muted"},i.sentence(a[$])),y.map(T),a[z??-1]&&p("button",{class:"link",onclick:j},`${P} ${e.code.places[z??0]}`),p("button",{class:"link",onclick:n},"Show in the drawing"))}function k([$,T,y],z){let P=a[y],j=P?.boxes.length>0,C=[P?.copies.count&&"copying",j&&P.boxes.some(se=>v.has(se))&&"found"],D=j&&P.boxes.includes(h??-1),K=T===null?p("i",{},A(y).slice(
0,oo).map(M).join(", ")):z.map(([se,Be])=>Be?p("span",{class:Be},se):se);function X(){getSelection()?.toString()||(g=y,t(P.boxes[0]))}let he=se=>se.key==="Enter"&&!se.shiftKey&&!se.ctrlKey&&X(),Re={tabindex:-1,"data-place":e.code.places[y],onclick:X,onkeydown:he};return[p("div",{class:["code-line",...C,D&&"selected"].filter(Boolean).join(" "),...j&&Re},i.cells(P),p("span",{class:"line-number"},String(
$)),Zs(p("code",{},K))),D&&y===g&&N(y)]}function w({lines:$,isLibrary:T}){for(let C of $)(x(a[C[2]])||C[2]>=0&&C[2]===g)&&u.add(C);let y=$.some(C=>u.has(C)),z=$.map(C=>y?u.has(C):C[2]>=0),P=Math.max($.findIndex(([,C])=>/^\s*(async )?def /.test(C??"")),0),j=(C,D)=>D===P||z.slice(Math.max(D-no,0),D+no+1).includes(!0);return $.map((C,D)=>$.length<=Vs&&!T||j(C,D))}function S($){let{lines:T}=$,[y,z]=[to(
T.map(([,j])=>j??"")),w($)],P=[];for(let j=0;j<T.length;j++){let C=z.indexOf(!0,j),D=T.slice(j,C<0?T.length:C);if(D.length>=Ks){let X=p("button",{class:"link",onclick:()=>R(()=>D.map(he=>u.add(he)))},`${D.length} more lines`);P.push(p("div",{class:"code-line gap"},i.cells(),p("span",{class:"line-number"},"\u22EF"),X)),j+=D.length-1}else P.push(k(T[j],y[j]))}return P}function E($){let T=f.get($)??!1,
y=()=>R(()=>f.set($,!T)),z=[p("span",{},$.file),$.name&&p("b",{},$.name)].filter(Boolean),P=p("div",{class:"code-line function"},i.cells(T?void 0:m($)),p("button",{"aria-expanded":String(T),"aria-label":`${$.file} ${$.name}`,onclick:y},z));return p("section",{},P,T&&S($))}function B(){let $=c.some(({lines:y})=>y.some(([,z])=>z!==null)),T=(y,z)=>{let P=c.filter(C=>C.isLibrary===z),j=p("div",{class:"\
code-line heading"},i.heading(),p("span",{},y));return P.length>0&&p("div",{},j,P.map(E))};return[T($?"Your code":Js,!1),T("In libraries",!0)]}let O=()=>r.querySelector(".code-line:has(+ .line-strip)"),F=()=>I(r,B());function R($){$(),F()}function H($){g=$;let T=c.find(({lines:z})=>$>=0&&z.some(P=>P[2]===$));T&&f.set(T,!0);let y=r.matches(":focus-within");F(),y&&(O()??o).focus({preventScroll:!0}),
G()}function G(){let[$,T]=[O(),o.getBoundingClientRect()];if(!$)return;if(getComputedStyle(o).overflowY==="visible")return $.nextElementSibling?.scrollIntoView({block:"nearest"});let[{top:y},{bottom:z}]=[$,$.nextElementSibling??$].map(P=>P.getBoundingClientRect());y<T.top+24?o.scrollTop+=y-T.top-T.height/3:y>T.bottom?o.scrollTop+=y-T.top-T.height/2:z>T.bottom&&(o.scrollTop+=z-T.bottom+8)}return o.
addEventListener("keydown",$=>{let T={ArrowDown:1,ArrowUp:-1}[$.key];if(!T||$.altKey||$.ctrlKey||$.metaKey||$.shiftKey)return;$.preventDefault();let y=[...r.querySelectorAll("[data-place]")];y[Math.max(y.indexOf($.target)+T,0)]?.focus()}),{element:o,above:s,focus:()=>o.focus({preventScroll:!0}),copy:()=>r.cloneNode(!0),update($,T,y){a=Xn(e.code,$,T),i=vt(a,T?.lines.total??null,y),i.fit(r),d=T?Xs*T.
lines.total:1/0,l!==e.code&&b(),F()},select($){if(h=$,$===null)return H(-1);let y=[g,e.code.inner[$],e.code.own[$]].find(z=>a[z]?.boxes.includes($));H(y??a.findIndex(({boxes:z})=>z.includes($)))},mark($){v=new Set($),l&&F()}}}var so=[.001,.003,.01,.03,.1,.3],io=e=>so.filter(t=>e>=t).length,Qs={of:e=>e.seconds,sum:e=>ee(Ae(e)),about:e=>`${e.change}, ${e.size}, ${ee(e.seconds)}`};function ao(e,{nodes:t,copies:n,total:s}){let r=n.filter(a=>a.seconds!==null&&a.box!==null),o=new Map(t.map(a=>[a.box,a]));function l(a){let i=a.map(c=>o.get(c)).filter(Boolean);if(i.every(c=>c.seconds===null))return i.length?{heat:0,text:"fused"}:
null;let d=Ae(i);return{heat:io(d/s),text:`${ee(d)} \xB7 ${fe(d/s)}`}}return{...e,timeOf:l,scale:Qs,copiesAt:Map.groupBy(r,a=>a.box),largestCopy:r.reduce((a,i)=>Math.max(a,i.seconds),1e-9)}}function lo(){return p("div",{class:"legend heat-legend",hidden:!0},p("span",{class:"muted"},"Share of the kernels' time, at least"),so.map(e=>p("span",{},p("i",{"data-heat":io(e)}),`${100*e}%`)),p("span",{class:"\
spacer"}),p("span",{class:"muted"},"Marks are the copies that ran"))}var ze=(e,t)=>({title:e,value:n=>t(n)??"",class:"tail",cell:n=>p("bdi",{},t(n)??"")}),yt=ze("Line",e=>e.source);function Je(e,t,n,s){let r=e.reduce((i,d)=>Math.max(i,d.seconds??0),1e-9);function o({seconds:i}){return i===null?p("span",{class:"muted"},"not run"):[p("span",{},ee(i)),He(i)]}let l=i=>i.seconds,a=({seconds:i})=>i===null?null:i/t;return{rows:e,empty:n,sorted:0,columns:[{title:"Time",value:l,
cell:o,scale:()=>r,class:"size timed",width:"124px",falls:!0},{title:"Share",value:a,cell:i=>i.seconds!==null&&fe(a(i)),width:"62px",falls:!0},...s.filter(Boolean)]}}function co(e,t){return[...Map.groupBy(Ke(e).filter(s=>s[t]),s=>s[t]).values()].map(s=>({...s[0],seconds:Ae(s),count:s.length}))}function po(e,{nodes:t,copies:n,total:s},r){let o=t.filter(u=>u.seconds!==null),[l,a]=[co(o,"source"),co(
o,"module")],i={title:"Nodes",value:u=>u.count,width:"64px",falls:!0},d=ze("Module",u=>u.module),c=ze("Slowest",u=>u.name),f=({seconds:u,isPredicted:h})=>u===null?"plan only":h?"plan and run":"run only";return{Copies:Je(n,s,"The plan has no copies, and the run made none.",[{title:"Bytes",value:u=>u.bytes,cell:u=>u.size,width:"84px",falls:!0},ze("At",u=>e.boxes[u.box]?.name),{title:"Change",value:u=>u.
change,class:"orders"},{title:"In",value:f,cell:u=>[pe(u.kind),f(u)],class:"kind",width:"120px"},l.length>0&&yt]),Nodes:Je(o,s,"No kernel ran.",[ze("Node",u=>u.name),{title:"Kernel",value:u=>u.kernel},a.length>0&&d,l.length>0&&yt]),...a.length>0&&{Modules:Je(a,s,"",[i,d,c])},...l.length>0&&{Lines:Je(l,s,"",[i,yt,c])},...r.Traffic&&{Traffic:r.Traffic},Tensors:r.Tensors,Notices:r.Notices}}function ei(e){let t=(...n)=>p("span",{class:"row"},n);return[t(p("span",{class:"strategy"},"fastest"),e&&"measured"),t(p("b",{},e?.figure??"Find\u2026"),e?.range)]}function uo(e,{state:t,editable:n,act:s,onSwitch:r}){let[o,l]=[!0,!1],a=()=>t().time?.measured?.total?t().time.measured:null,i=()=>o?a():null;function d(m){o=m,r()}async function c(m){if(l)return;l=!0;let x=await s({action:m});l=!1,x&&
!o&&m==="measure"&&d(!0)}let f={key:"m",label:"Measure",title:"Measure this plan",run:()=>c("measure")},u=[{key:"b",label:"Bytes",title:"Show bytes",run:()=>d(!1),isOn:()=>!i()},{key:"t",label:"Time",title:"Show measured time",joins:!0,run:()=>d(!0),isOn:()=>!!i(),isEnabled:()=>!!a()}],h=()=>c(t().time.fastest?"fastest":"tune"),[g,v]=[p("button",{class:"total fastest",onclick:h}),lo()];return{card:g,
legend:v,commands:[...t().time?.canMeasure&&n?[f]:[],...t().time&&(n||a())?u:[]],painted:m=>i()?ao(m,i()):m,tables:m=>i()?po(e,i(),m):m,update(){let{fastest:m,canTune:x}=t().time??{};v.hidden=!i(),g.hidden=!m&&!x,g.title=m?Ve(m.verdict):"Time the kernels in each layout on this machine, and benchmark the best plans",g.setAttribute("aria-pressed",!!m?.isShown),I(g,ei(m))}}}var ti="button, a, summary, [role=button]",ni=".apply, [data-once]";function fo(e){let t=null;function n(s){let r=s.target.closest(ti);s.detail<=1?t=r:(r!==t||r?.matches(ni))&&(s.preventDefault(),s.stopPropagation())}e.addEventListener("click",n,{capture:!0})}var oi=[["arrows","Pan"],["+ \u2212 0","Zoom in, out, and to fit"]],ri=["+","=","-","0"];function mo(e,t,n){let s=[...n.filter(({key:c})=>c).map(({key:c,title:f})=>[c,f]),...oi],r=p("dl",{class:"help",hidden:!0,onclick:()=>o()},s.map(([c,f])=>[p("dt",{},p("kbd",{},c)),p("dd",{},f)])),o=()=>r.toggleAttribute("hidden"),l=[...n,{key:"?",label:"?",title:"Show the keys",run:o}],a=new Map;for(let c of l.
filter(({label:f})=>f)){let{key:f,label:u,title:h}=c,g={title:f?`${h} (${f})`:h,"aria-label":h,class:c.joins&&"joined"};a.set(c,p("button",{...g,onclick:()=>d(c)},u))}function i(){for(let[{isOn:c,isEnabled:f,isShown:u},h]of a)h.hidden=!(u?.()??!0),c&&h.setAttribute("aria-pressed",c()),h.disabled=!(f?.()??!0)}function d(c){(c.isEnabled?.()??!0)&&c.run(),i()}return e.setAttribute("aria-keyshortcuts",
[...l.flatMap(({key:c})=>c??[]),...ri].join(" ")),e.addEventListener("keydown",c=>{let f=l.find(({key:h})=>h===c.key);if(!f||c.altKey||c.ctrlKey||c.metaKey||c.target.matches("input:not([type=range]), select, textarea"))return;let u=c.key==="Escape";if(u&&r.hidden)return d(f);c.preventDefault(),u?o():d(f)}),{element:p("nav",{},t.element,[...a.values()]),help:r,update:i}}var si="button, input, select, a, summary, [tabindex]",St=e=>[e.tagName,e.getAttribute("aria-label")??e.dataset.box??e.firstChild?.textContent].join(),ho=(e,t)=>[...e.querySelectorAll(si)].filter(n=>St(n)===t),kt=e=>!e.disabled&&e.checkVisibility({visibilityProperty:!0});function go(e,t){let n=null;function s(){if(!n||kt(n.control)||!e.isConnected)return;let{control:o,identity:l,rank:a}=n,i=ho(e,l)[a];
i&&kt(i)&&i.focus({preventScroll:!0}),i?.matches(":focus")?o.selectionStart!=null&&i.setSelectionRange(o.selectionStart,o.selectionEnd):t()}e.addEventListener("focusin",({target:o})=>{let l=St(o);n={control:o,identity:l,rank:ho(e,l).indexOf(o)}}),e.addEventListener("focusout",({target:o})=>queueMicrotask(()=>{n?.control===o&&kt(o)&&e.getRootNode().activeElement!==o&&(n=null)}));let r=new MutationObserver(
s);return r.observe(e,{subtree:!0,childList:!0,attributeFilter:["disabled","hidden"]}),()=>r.disconnect()}function $t(e,t){let n=a=>{let i=new Map;return new Map([...a].map(d=>{let c=St(d);return i.set(c,(i.get(c)??0)+1),[`${c} ${i.get(c)}`,d]}))},s=(a,i,d)=>{for(let[c,f]of n(e.querySelectorAll(i)))a.has(c)&&d(f,a.get(c))},[r,o]=["summary","input:not([type])"].map(a=>n(e.querySelectorAll(a))),{scrollTop:l}=e;
t(),s(r,"summary",({parentElement:a},{parentElement:i})=>{a.open||=i.open,a.open&&a.dispatchEvent(new Event("toggle"))}),s(o,"input:not([type])",(a,i)=>{i.value!==i.defaultValue&&(a.value=i.value)}),e.scrollTop=l}var ii=7e3,ai=150,li=600,ci="Waiting for the kernel. If it has been restarted, run this cell again.";function xo({notices:e},t,n){if(!e.length)return null;let s=Object.keys(xe),r=s.map(a=>e.find(i=>i.kind===a)).find(Boolean),o=s.map(a=>{let i=e.filter(c=>c.kind===a).length,d=`${i.toLocaleString("en")} ${xe[a][+(i>1)]}`;return i>0&&p("button",{class:`flag ${a}`,onclick:n},d)}),l=r.box!==null&&p("bu\
tton",{class:"link",onclick:()=>t(r.box)},"show");return p("div",{class:`banner notice ${r.kind}`},o,p("span",{title:r.text},r.text),l)}function bo(){let e=p("div",{class:"message",role:"status",hidden:!0,onclick:()=>n("")}),t;function n(r,o=!1){clearTimeout(t),I(e,r).hidden=!r,e.classList.toggle("error",o),r&&!o&&(t=setTimeout(()=>n(""),ii))}return{element:e,show:n,clearError:()=>e.classList.contains(
"error")&&n("")}}function wo(e,t){let n=p("span"),s=p("button",{onclick:()=>t({action:"stop"})},"Stop"),r=p("div",{class:"message working",role:"progressbar",hidden:!0},n,s),o=0;async function l(a){o++===0&&(n.textContent=ci),e.setAttribute("aria-busy",!0);let i=[setTimeout(()=>e.classList.add("slow"),ai),setTimeout(()=>r.removeAttribute("hidden"),li)],d=await t(a,c=>I(n,`${c}\u2026`));return i.forEach(
clearTimeout),e.setAttribute("aria-busy",--o>0),o===0&&(e.classList.remove("slow"),r.hidden=!0),d}return{element:r,ask:l}}var Mt={across:18,aboveBox:16,belowBox:7},di=6,pi=e=>e.reduce((t,n)=>t+n,0)/e.length;function ui(e,t){for(let s of e)s.rank=["box","bundle"].includes(s.item.kind)?1:0;for(let{tail:s,head:r}of t)e[r].rank=Math.max(e[r].rank,e[s].rank+1);let n=e.reduce((s,r)=>Math.max(s,r.item.kind==="leave"?0:r.rank),0)+1;for(let[s,r]of e.entries()){let o=a=>Math.min(...t.filter(i=>i.tail===a).map(({head:i})=>e[i].
rank)),l=t.filter(({tail:a})=>a===s);if(r.item.kind==="leave")r.rank=n;else if(r.item.kind==="stub")r.rank=o(s)-1;else if(r.rank===1&&l.length===1&&!t.some(({head:a})=>a===s)){let a=o(l[0].head);Number.isFinite(a)&&a%2&&([r.rank,e[l[0].head].rank]=[a-2,a-1])}}}function fi(e,t){let n=[],s=0;for(let r of e)for(r.slot=s+r.width/2,s+=r.width+Mt.across,n.push({cells:[r],weight:r.weight,shift:t(r)-r.slot});n.
length>1&&n.at(-2).shift>n.at(-1).shift;){let[o,l]=n.splice(-2),a=o.weight+l.weight,i=(o.shift*o.weight+l.shift*l.weight)/a;n.push({cells:[...o.cells,...l.cells],weight:a,shift:i})}for(let{cells:r,shift:o}of n)for(let l of r)l.x=l.slot+o}function mi(e,t){let n=e[t].filter(r=>r.item),s=e.item&&n.length?n:e[t];return s.length?pi(s.map(({x:r})=>r)):e.x}function vo(e,t){let n=c=>({x:0,above:[],below:[],
width:2,weight:1,...c}),s=e.map(c=>n({item:c,width:c.size[0],weight:1e3}));ui(s,t);let r=t.map(({tail:c,head:f})=>{let u=[s[c]];for(let h=s[c].rank+1;h<s[f].rank;h++)u.push(n({rank:h}));u.push(s[f]);for(let[h,g]of u.slice(1).entries())g.above.push(u[h]),u[h].below.push(g);return u}),o=[];for(let c of new Set([...s,...r.flat()]))o[c.rank]=[...o[c.rank]??[],c];let l=o.filter(Boolean);for(let c=0;c<=
di;c++){let f=c%2?"below":"above";for(let u of c%2?l.toReversed():l){let h=new Map(u.map(g=>[g,mi(g,f)]));fi(u.sort((g,v)=>h.get(g)-h.get(v)),g=>h.get(g))}}let a=l.flat(),i=a.reduce((c,{x:f,width:u})=>Math.min(c,f-u/2),1/0),d=0;for(let c of l){let f=c.reduce((u,{item:h})=>Math.max(u,h?.size[1]??0),0);d+=c===l[0]?0:c[0].rank%2?Mt.aboveBox:Mt.belowBox;for(let u of c)Object.assign(u,{x:Math.round(u.x-
i),y:d+f/2,reach:(u.item?.size[1]??f)/2});d+=f}return{size:[a.reduce((c,{x:f,width:u})=>Math.max(c,f+u/2),0),d],items:s.map(({item:c,x:f,y:u})=>({...c,at:[f,u]})),edges:t.map((c,f)=>({...c,curve:hi(r[f])}))}}function hi(e){let t=(o,l)=>o.x+Math.max(Math.min(l.x-o.x,o.width/3),-o.width/3),[n,s]=[e[0],e.at(-1)],r=[[t(n,e[1]),n.y+n.reach],...e.slice(1,-1).flatMap(({x:o,y:l,reach:a})=>[[o,l-a],[o,l+a]]),
[t(s,e.at(-2)),s.y-s.reach]];return r.flatMap(([o,l],a)=>{if(!a)return[[o,l]];let[i,d]=r[a-1];return[[i,(d+l)/2],[o,(d+l)/2],[o,l]]})}var Et=7,yo=4,gi=8,xi=[184,44],ko={character:6.4,height:18};function Tt(e,t){function n(r,o,l){if(!o)return{item:{kind:"box",box:r,size:e.boxes[r].size},boxes:[r],reads:t.reads[r]};let a=new Set;for(let i of o.boxes)for(let d of t.reads[i])l[t.writers[d]]!==o&&a.add(d);return{item:{kind:"bundle",bundle:o,size:xi},boxes:o.boxes,reads:[...a]}}function s(r,o,l){let[a,i,d]=[[],[],new Map],c=x=>a.push(
x)-1,f=(x,b)=>c({...b,label:x,size:[x.length*ko.character+14,ko.height]}),[u,h]=[o[0].enters,o.at(-1).leaves],g=new Set([h,...r.flatMap(({reads:x})=>x)]),v=x=>o[0].boxes[0]<=x&&x<=o.at(-1).boxes.at(-1),m=x=>x!==u&&x!==h&&t.readers[x].length>gi;u!==null&&d.set(u,c({kind:"enter",tensor:u,size:[1,1]}));for(let{item:x,boxes:b,reads:A}of r){let M=c(x),[N,k]=[0,0];for(let w of A)m(w)&&d.delete(w),!d.has(
w)&&(N++<yo||!x.bundle)&&d.set(w,f(`\u2191 ${Se(e.tensors[w].name)}`,{kind:"stub",tensor:w})),d.has(w)&&i.push({tail:d.get(w),head:M,tensor:w,to:x.box??-1});for(let w of b.flatMap(S=>e.boxes[S].writes)){let S=t.readers[w].filter(O=>!x.bundle||l[O]!==x.bundle);if(x.bundle&&(!S.length||!g.has(w)&&k++>=yo))continue;d.set(w,c({kind:"tensor",tensor:w,size:e.tensors[w].size})),i.push({tail:M,head:d.get(
w),tensor:w});let E=w===h?[]:S.filter(O=>m(w)||!v(O));if(!E.length)continue;let B=`\u2193 ${E.length} later ${E.length===1?"use":"uses"}`;i.push({tail:d.get(w),head:f(B,{kind:"onward",tensor:w,box:E[0]}),tensor:w})}}return d.has(h)&&i.push({tail:d.get(h),head:c({kind:"leave",tensor:h,size:[1,1]}),tensor:h}),{title:o.length===1&&!r.some(({item:x})=>x.bundle)?o[0].title:"",backward:o[0].backward,...vo(
a,i)}}return r=>{let o=new Array(e.boxes.length).fill(null);for(let u of r)for(let h of u.boxes)o[h]=u;let l=[],[a,i,d,c]=[[],[],[],null],f=()=>{i.length&&l.push(s(i,a,o)),[a,i]=[[],[]]};for(let u of e.segments){let{boxes:h}=u;if(!c&&!h.some(g=>o[g])){f(),u.items||Object.assign(u,s(h.map(g=>n(g)),[u],o)),l.push(u);continue}!c&&a.length&&a[0].backward!==u.backward&&f(),a.push(u);for(let g of h)c=o[g]??
c,c&&e.boxes[g].kind==="output"?d.push(n(g)):o[g]?g===c.boxes.at(-1)&&(i.push(n(g,c,o),...d),[d,c]=[[],null]):i.push(n(g));!c&&i.length>=Et&&f()}return f(),l}}var Ze={x:18,top:24,bottom:4},we={row:12,column:44},bi=220,wi=700,vi=1.7,q=10,So=e=>Math.max(e.size[0]+2*Ze.x,bi),be=e=>e.size[1]+Ze.top+Ze.bottom+(Ot(e,"leave")?0:10),Ot=(e,t)=>e.items.find(n=>n.kind===t);function yi(e){let t=e.reduce((a,i)=>a+be(i)+we.row,0),n=e.reduce((a,i)=>a+(So(i)+we.column)*(be(i)+we.row),0),s=e.reduce((a,i)=>Math.max(a,be(i)),0),r=t<=wi?t:Math.max(s,Math.sqrt(n/vi)),o=[],l=1/0;
for(let a of e)l+be(a)/2>r&&(o.push([]),l=0),o.at(-1).push(a),l+=be(a)+we.row;return o}function ki(e,t){let[n,s]=[Ot(e.segment,"leave"),Ot(t.segment,"enter")];if(!n||!s)return null;let[r,o]=[e.origin[0]+n.at[0],e.origin[1]+n.at[1]],[l,a]=[t.origin[0]+s.at[0],t.origin[1]+s.at[1]],i=(o+a)/2,[d,c,f]=[e.y+e.height+14,t.x-we.column/2,t.y-14],u=e.x===t.x?`M${r} ${o}C${r} ${i} ${l} ${i} ${l} ${a}`:`M${r}\
 ${o}V${d-q}q0 ${q} ${q} ${q}H${c-q}q${q} 0 ${q} ${-q}V${f+q}q0 ${-q} ${q} ${-q}H${l-q}q${q} 0 ${q} ${q}V${a}`;return{tensor:s.tensor,path:u,wraps:e.x!==t.x}}function $o(e){let t=[],n={width:0,height:0},s=0;for(let l of yi(e)){let a=l.reduce((d,c)=>Math.max(d,So(c)),0),i=20;for(let d of l){let c=[s+Math.round((a-d.size[0])/2),i+Ze.top];t.push({segment:d,x:s,y:i,width:a,height:be(d),origin:c}),i+=be(
d)+we.row}n.width=s+a,n.height=Math.max(n.height,i+10),s+=a+we.column}let r=[];for(let l of t)for(let{kind:a,box:i,bundle:d,at:c}of l.segment.items){let f={frame:l,x:l.origin[0]+c[0],y:l.origin[1]+c[1],isFolded:!!d};for(let u of a==="box"?[i]:d?.boxes??[])r[u]=f}let o=t.slice(1).map((l,a)=>ki(t[a],l));return{frames:t,connectors:o.filter(Boolean),places:r,size:n}}var Mo={width:132,height:96};function Eo(e){let[t,n,s]=[_("path",{class:"land"}),_("path",{class:"dots"}),_("rect",{class:"lens"})],r=_("svg",{class:"minimap","aria-hidden":"true",onpointerdown:a,onpointermove:a},t,n,s),[o,l]=[null,null];function a(i){if(!i.buttons)return;let d=r.getBoundingClientRect();e({x:(i.clientX-d.left)/d.width*o.width,y:(i.clientY-d.top)/d.height*o.height})}return{element:r,
draw(i){({size:o,places:l}=i);let d=Math.min(Mo.width/o.width,Mo.height/o.height);r.setAttribute("width",o.width*d),r.setAttribute("height",o.height*d),r.setAttribute("viewBox",`0 0 ${o.width} ${o.height}`);let c=i.frames.map(({x:f,y:u,width:h,height:g})=>`M${f} ${u}h${h}v${g}h${-h}z`);t.setAttribute("d",c.join(""))},paint({copiesAt:i}){let c=[...new Set([...i.keys()].map(f=>l[f]))].map(({x:f,y:u})=>`\
M${f} ${u}h0`).join("");c!==n.getAttribute("d")&&n.setAttribute("d",c)},show(i){for(let[d,c]of Object.entries(i))s.setAttribute(d,c);r.classList.toggle("hidden",i.width>=o.width&&i.height>=o.height)}}}var Si=6.1,$i=1.05,Mi=14,To=["selected","needs","has","traced","found"];function Ei(e){return`M${e[0].join(" ")}C${e.slice(1).flat().join(" ")}`}function Ti(e){let[t,n]=e.at(-1),[s,r]=e.findLast(([a,i])=>a!==t||i!==n)??[t,n-1],o=Math.atan2(n-r,t-s),l=a=>`${t-7*Math.cos(o+a)} ${n-7*Math.sin(o+a)}`;return`M${t} ${n}L${l(.5)}L${l(-.5)}z`}function Lt(e,t,n,...s){let[r,o]=e.size,l=_("rect",{x:-r/2,y:-o/
2,width:r,height:o,rx:n});return _("g",{transform:`translate(${e.at.join(" ")})`,...t},l,s)}function Oi(e,t){let n={class:`box ${t.kind}`,"data-box":e.box,"data-name":t.name};return Lt(e,n,t.kind==="input"||t.kind==="output"?18:6,_("text",{class:"title",y:-2},t.label),_("text",{class:"name",y:11},Se(t.name)),_("title",{},`${t.title}
${t.name}`))}function Ci(e,t,n,{scale:s,largestCopy:r}){let[[o,l],[a,i]]=[t.at,t.size],d=!1,c=n.map(f=>{let u=e.edges.find(({tensor:b,to:A})=>b===f.tensor&&A===f.box),h={in:[o+a/2,l],inside:[o-a/2,l],after:[o,l+i/2+3],before:u?.curve.at(-1)},[g,v]=h[f.where]??h.in;d||=f.where==="before"&&g>o+4;let m=Math.max(12*Math.sqrt(s.of(f)/r),4),x=Fe(f.kind,g,f.where==="before"?v-4:v,m);return _("path",{class:`\
mark ${f.kind}`,d:x},_("title",{},s.about(f)))});return _("g",{class:"copies","data-box":t.box},c,Oo(t,n,s,d))}function Oo(e,t,n,s){let[[r,o],[l,a]]=[e.at,e.size],i=n.sum(t),d=e.bundle?`${i} in ${t.length}`:i,c=d.length*Si+9,[f,u]=[s?r-l/2-4:r+l/2-c+4,o-a/2-9];return[_("rect",{class:"badge",x:f,y:u,width:c,height:14,rx:4}),_("text",{class:"badge-text",x:f+c/2,y:u+10.5},d)]}var Li=12;function Ai(e,t){
let{bundle:n,size:s}=e,r=n.within?.length<=Li?` in ${n.within}`:"",o=a=>{a.stopPropagation(),t(n)},l=Lt(e,{class:"box bundle","data-group":n.title,onclick:o},6,_("text",{class:"title",y:-2},n.label),_("text",{class:"name",y:13},`${n.boxes.length.toLocaleString("en")} nodes${r}`),_("title",{},`${n.title}
Click to unfold`));return l.prepend(_("rect",{class:"under",x:4-s[0]/2,y:4-s[1]/2,width:s[0],height:s[1],rx:6})),l}function Ni(e){return!e||e.growth<$i?null:_("tspan",{class:"growth",dx:6},`\xD7${e.growth.toFixed(e.growth<9.95?1:0)}`)}function _i(e,t){if(!t&&!e.hasAttribute("data-heat"))return;let n=e.querySelector(".name");n.dataset.own??=n.textContent,n.textContent=t?.text??n.dataset.own,t?e.dataset.
heat=t.heat:delete e.dataset.heat}function Ct(e,t){let n=[];if(e.size>0)for(let s of t)e.has(s)&&n.push(e.get(s));return n}function At(e,t,n,s){let{segment:r}=e,o=r.edges.map(h=>{let g=_("path",{class:"line",d:Ei(h.curve)}),v=h.to!==void 0&&_("path",{class:"head",d:Ti(h.curve)});return{tensor:h.tensor,element:_("g",{},g,v)}}),l=r.items.filter(h=>["box","bundle"].includes(h.kind)).map(h=>({item:h,members:h.
bundle?.boxes??[h.box],label:h.bundle?.label??t.boxes[h.box].label,element:h.bundle?Ai(h,s):Oi(h,t.boxes[h.box])})),a=r.items.filter(h=>["tensor","stub","onward"].includes(h.kind)).map(h=>{let g=t.tensors[h.tensor],v=_("text",{y:3.6},h.label),x={"data-box":h.box??n[h.tensor],"data-tensor":g.name,"data-jump":h.kind!=="tensor"},b=Lt(h,x,9,v,_("title"));return{item:h,tensor:g,text:v,element:b}}),i=_(
"g"),d=[o,l,a].map(h=>h.map(g=>g.element)),c=_("g",{transform:`translate(${e.origin.join(" ")})`},d,i);function f(h,g){let{item:v,tensor:m,text:x,element:b}=h,A=g.orderOf(v.tensor),M=g.changed.has(v.tensor),N=[g.pinned.has(v.tensor)&&"pinned",M&&"changed",M&&g.flashes&&"flash"].filter(Boolean),k=[g.changed.get(v.tensor),g.ambiguous.has(v.tensor),g.padded.get(v.tensor)],w=JSON.stringify([A,g.classOf(
v.tensor),N,k]);if(w===h.look)return;h.look=w,b.lastChild.textContent=[m.name,m.type,g.changed.get(v.tensor)].filter(Boolean).join(`
`),b.setAttribute("class",["pill",v.kind,g.classOf(v.tensor),...N].join(" "));let S=M?Math.min(Math.abs(n[v.tensor]-g.editedBox)*Mi,700):0;b.style.setProperty("--delay",`${S}ms`),v.kind==="tensor"&&I(x,_("tspan",{},m.shape),A.letters&&_("tspan",{class:"letters",dx:6},A.letters),A.digits&&_("tspan",{class:A.letters?"digits":"letters",dx:6},A.digits),g.ambiguous.has(v.tensor)&&_("tspan",{class:"lett\
ers"},"*"),Ni(g.padded.get(v.tensor)))}function u({item:h,members:g,label:v,element:m},x){let[b,A]=[Ct(x.copiesAt,g).flat(),Ct(x.flags,g)],M=Object.keys(Le).find(w=>A.includes(w));for(let w in Le)m.classList.toggle(w,w===M);m.classList.toggle("pruned",g.every(w=>x.pruned.has(w))),m.classList.toggle("moves",b.some(w=>h.bundle||w.where.startsWith("in")));let[N,k]=[m.querySelector(".title"),(Le[M]??"")+
v];return N.textContent!==k&&(N.textContent=k),_i(m,x.timeOf?.(g)),b.length?h.bundle?Oo(h,b,x.scale):Ci(r,h,b,x):null}return{element:c,paint(h){for(let{tensor:v,element:m}of o)je(m,`edge ${h.classOf(v)}`);for(let v of a)f(v,h);let g=_("g",{},l.map(v=>u(v,h)));g.isEqualNode(i)||i.replaceChildren(...g.childNodes)},highlight(h){for(let{members:g,element:v}of l){let m=Ct(h.marks,g),x=To.find(b=>m.includes(
b));for(let b of To)v.classList.toggle(b,b===x)}}}}var Co={ArrowLeft:[80,0],ArrowRight:[-80,0],ArrowUp:[0,80],ArrowDown:[0,-80]};function Lo(e,t,n){return t+32<=n?(n-t)/2:Math.min(Math.max(n/2-e,n-t-64),16)}function Ao(e,{onChange:t}){let[n,s]=[null,null],[r,o,l]=[0,0,1],a=!1,i=new Map,d=!1,c=()=>Math.min((e.clientWidth-32)/n.width,(e.clientHeight-32)/n.height,1.2);function f(){let[k,w]=[e.clientWidth,e.clientHeight];r=Math.min(Math.max(r,60-n.width*
l),k-60),o=Math.min(Math.max(o,60-n.height*l),w-60),t({x:r,y:o,scale:l},{x:-r/l,y:-o/l,width:k/l,height:w/l})}function u(k,w=l){l=w,r=Lo(k.x*l,n.width*l,e.clientWidth),o=Lo(k.y*l,n.height*l,e.clientHeight),f()}function h(k,w=e.clientWidth/2,S=e.clientHeight/2){let E=Math.min(Math.max(l*k,c()*.7),2.5);r=w-(w-r)*E/l,o=S-(S-o)*E/l,l=E,f()}function g(k,w){r+=k,o+=w,f()}let v=()=>u({x:n.width/2,y:n.height/
2},c());function m(k){let[w,S]=[r+k.x*l,o+k.y*l];return w<64||w>e.clientWidth-64||S<16||S>e.clientHeight-48}function x(){if(c()>=.7)return v();l=.9,r=Math.max((e.clientWidth-n.width*l)/2,16),o=0,m(s)?u(s):f()}function b(k){let w=k.ctrlKey||k.metaKey;if(!w&&!e.matches(":focus-within"))return;k.preventDefault();let S=k.deltaMode?16:1,E=e.getBoundingClientRect(),B=Math.max(-40,Math.min(40,k.deltaY*S));
w?h(Math.exp(-B/130),k.clientX-E.left,k.clientY-E.top):g(-k.deltaX*S,-k.deltaY*S)}function A(){let[k,w=k]=i.values(),S=Math.hypot(k.x-w.x,k.y-w.y);return{x:(k.x+w.x)/2,y:(k.y+w.y)/2,span:S}}function M(k){k.buttons||i.delete(k.pointerId);let[w,S]=[i.get(k.pointerId),{x:k.clientX,y:k.clientY}];if(!w||!d&&Math.hypot(S.x-w.x,S.y-w.y)<4)return;e.setPointerCapture(k.pointerId),d=!0;let E=A();i.set(k.pointerId,
S);let[B,O]=[A(),e.getBoundingClientRect()];g(B.x-E.x,B.y-E.y),E.span&&B.span&&h(B.span/E.span,B.x-O.left,B.y-O.top)}e.addEventListener("wheel",b,{passive:!1}),e.addEventListener("pointerdown",k=>{k.isPrimary&&(i.clear(),d=!1),k.button===0&&i.set(k.pointerId,{x:k.clientX,y:k.clientY})}),e.addEventListener("pointermove",M);for(let k of["pointerup","pointercancel"])e.addEventListener(k,w=>i.delete(w.
pointerId));e.addEventListener("click",k=>d&&k.stopImmediatePropagation(),{capture:!0}),e.addEventListener("keydown",k=>{if(!(k.ctrlKey||k.metaKey)){if(k.key in Co)g(...Co[k.key]);else if(k.key==="+"||k.key==="=")h(1.3);else if(k.key==="-")h(1/1.3);else if(k.key==="0")v();else return;k.preventDefault()}});let N=new ResizeObserver(()=>{!e.clientWidth||!e.clientHeight||(a?f():x(),a=!0)});return N.observe(
e),{fit:v,zoom:h,centreOn:u,reveal(k,w){(!w||m(k))&&u(k,w?l:Math.max(l,.9))},setDrawing(k,w,S){[n,s]=[k,w??{x:0,y:0}],a&&(S?g((S.x-w.x)*l,(S.y-w.y)*l):x())},dispose:()=>N.disconnect()}}var No=3e3,_o=12e3,zi=.42,Ri=6.2;function Bi({items:e}){let{box:t,bundle:n}=e.find(({kind:s})=>s==="box"||s==="bundle");return n?.boxes[0]??t}function Pi({segment:e,x:t,y:n,width:s,height:r},o,l){let[a,i]=[Math.floor((s-44)/Ri),e.title||(o?.title??"")],d=i.length>a?`\u2026${i.slice(1-a)}`:i,c=u=>{u.stopPropagation(),l(o,Bi(e))},f=o&&_("g",{class:"fold",transform:`translate(${t+s-14} ${n+13})`,onclick:c},
_("circle",{r:8}),_("path",{d:"M-4 0h8"}),_("title",{},`Fold ${o.title}`));return{outline:_("rect",{class:e.backward?"frame backward":"frame",x:t,y:n,width:s,height:r,rx:10}),title:[_("text",{class:"frame-title",x:t+10,y:n+15},d),f]}}function Ii(e,t){let[n,s]=[t.width/4,t.height/4];return e.x<t.x+t.width+n&&e.x+e.width>t.x-n&&e.y<t.y+t.height+s&&e.y+e.height>t.y-s}var Qe=e=>e.reduce((t,n)=>t+n.segment.
items.length,0);function zo(e,t,{groupOf:n,onSelect:s,onJump:r,onOpen:o,onFold:l}){let[a,i,d]=[_("g"),_("g"),new Map],c=p("div",{class:"canvas",tabindex:0,role:"application","aria-label":"The graph. Press ? for its keys."},_("svg",{width:"100%",height:"100%"},i)),[f,u,h,g,v]=[null,new Map,[],null,{marks:new Map}],m=null;function x(w){for(let[S,E]of d)w.has(S)||(E.element.remove(),d.delete(S));for(let S of w){
if(d.has(S))continue;let E=At(S,e,t.writers,o);g&&E.paint({...g,flashes:!1}),E.highlight(v),a.append(E.element),d.set(S,E)}}let b=Eo(w=>A.centreOn(w)),A=Ao(c,{onChange({x:w,y:S,scale:E},B){i.setAttribute("transform",`translate(${w} ${S}) scale(${E})`),c.classList.toggle("far",E<zi),m=B,b.show(B);let O=f.frames.filter(F=>Ii(F,B));c.classList.toggle("outlines-only",Qe(O)>No),x(new Set(Qe(O)>No?[]:O))}});
function M(){for(let{element:S,tensor:E,wraps:B}of h)je(S,`edge ${g.classOf(E)} ${B?"wraps":""}`);let w=new Set([...g.copiesAt.keys()].map(S=>f.places[S].frame));for(let[S,{outline:E}]of u)E.classList.toggle("copying",w.has(S));for(let S of d.values())S.paint(g);b.paint(g)}c.addEventListener("click",w=>{let S=w.target.closest("[data-box]");(S&&(S.hasAttribute("data-jump")||c.classList.contains("fa\
r"))?r:s)(S&&Number(S.dataset.box))});let N=(w,S,E)=>p("button",{title:S,"aria-label":S,onclick:E},w),k=p("div",{class:"zoom"},N("+","Zoom in",()=>A.zoom(1.4)),N("\u2212","Zoom out",()=>A.zoom(1/1.4)),N("Fit","Fit the whole graph",A.fit));return{element:p("div",{class:"drawing"},c,b.element,k),focus:()=>c.focus({preventScroll:!0}),isFolded:w=>f.places[w].isFolded,reveal:(w,S)=>A.reveal(f.places[w],
S),dispose:A.dispose,middleBox(){let w=({x:E,y:B})=>Math.hypot(E-m.x-m.width/2,B-m.y-m.height/2),{places:S}=f;return S.reduce((E,B,O)=>m&&w(B)<w(S[E])?O:E,0)},show(w,S,E=S){let B=S===void 0?null:f.places[E];f=$o(w),u=new Map(f.frames.map(R=>[R,Pi(R,n(R.segment),l)])),h=f.connectors.map(R=>({...R,element:_("g",{},_("path",{class:"line",d:R.path}))})),x(new Set);let[O,F]=["outline","title"].map(R=>[
...u.values()].map(H=>H[R]));I(i,O,h.map(({element:R})=>R),F,a),b.draw(f),g&&M(),A.setDrawing(f.size,f.places[S??0],B)},paint(w){g=w,g&&M()},highlight(w){v=w,c.classList.toggle("dimmed",!!w.dims);for(let S of d.values())S.highlight(v)},inFrames(w){return Qe(f.frames)>_o?null:w(f.frames.map(S=>{let[{outline:E,title:B},O]=[u.get(S),At(S,e,t.writers,o)];return O.paint({...g,flashes:!1}),{frame:S,elements:[
E,B[0],O.element]}}))},whole(w){if(Qe(f.frames)>_o)return null;c.classList.remove("far","outlines-only"),x(new Set(f.frames));let S=w(i,f.size,getComputedStyle(c).backgroundColor);return A.zoom(1),S}}}var Di=1500,Fi=300,ji=2;function Nt(e,t){let n=e.groups.map(m=>({...m,label:Se(m.title)}));for(let m of n)m.depth=m.parent===null?0:n[m.parent].depth+1;let s=n.map(({title:m,first:x,depth:b})=>[b,m,e.boxes[x].name].join()),r=n.reduce((m,x)=>Math.max(m,x.depth+1),0),o=m=>e.boxes[m].kind!=="input"&&e.boxes[m].kind!=="output",l=({first:m,last:x})=>ke(m,x+1).filter(o),a=m=>o(m)?n.filter(({first:x,last:b})=>x<=
m&&m<=b):[],[i,d,c]=[new Set,r,null];function f(){let m=[];for(let{id:x,parent:b}of n)m[x]=b!==null&&(m[b]||i.has(b));return n.filter(({id:x})=>i.has(x)&&!m[x]).map(x=>({...x,within:n[x.parent]?.label,boxes:l(x)}))}function u(){let m=[[]],x=0;for(let{boxes:A}of e.segments){x>=Et&&(m.push([]),x=0);for(let M of A)c.has(M)?(m.push([]),x++):o(M)&&m.at(-1).push(M)}let b="no copies";return m.filter(A=>A.
length>=ji).map(A=>({title:b,label:b,boxes:A}))}let h=()=>c?u():f(),g=()=>h().reduce((m,{boxes:x})=>m-x.length+1,e.boxes.length);function v(m){[d,c]=[Math.min(Math.max(m,0),r),null];let x=m<=r;i=new Set(n.filter(b=>b.depth>=d||b.isFusion&&x).map(({id:b})=>b))}if(v(r),g()>Di)for(;d>0&&g()>Fi;)v(d-1);return{bundles:h,around:a,canFold:n.length>0,isNearCopies:()=>c!==null,changeDepth(m){let x=g();do v(
d+m);while(g()===x&&d>0&&d<r);m>0&&g()===x&&v(r+1)},memento:()=>({depth:d,folded:new Set([...i].map(m=>s[m])),nearCopies:c}),resume(m,x){d=Math.min(m.depth,r+1),i=new Set(n.filter(({id:b})=>m.folded.has(s[b])).map(({id:b})=>b)),c=m.nearCopies&&new Set([...m.nearCopies].map(x))},fold(m){c=null,i.add(m.id)},open(m){if(c)for(let x of m.boxes)c.add(x);else i.delete(m.id)},reveal(m){if(c)c.add(m);else for(let{
id:x}of a(m))i.delete(x)},keepNear(m){c=m&&new Set(m.flatMap(x=>[x,...t.producers(x),...t.consumers(x)]))}}}function Ro(e,t,n){let[s,r]=[Nt(e,t),Tt(e,t)],o=zo(e,t,{groupOf:h,onSelect:m,onJump:b,onOpen:A,onFold:M}),[l,a,i,d,c]=[null,null,null,[],[]],[f,u]=[!1,null];function h({items:y}){let P=y.flatMap(({kind:C,box:D,bundle:K})=>C==="box"?[D]:K?[K.boxes[0],K.boxes.at(-1)]:[]).filter(C=>!["input","output"].includes(e.boxes[C].kind)),j=({id:C})=>y.some(({bundle:D})=>D?.id===C);return P.length&&!s.isNearCopies()?
s.around(P[0]).findLast(C=>C.last>=P.at(-1)&&!j(C)):void 0}let g=(y,z)=>o.show(r(s.bundles()),y,z);function v(){let y=i&&a!==null?t.reach(a,t[i]):[],z=[["found",c],["traced",y],["has",d[0]??[]],["needs",d[1]??[]],["selected",[a]]],P=new Map(z.flatMap(([j,C])=>[...C].map(D=>[D,j])));o.highlight({marks:P,dims:i&&a!==null||f})}function m(y){[a,d,i]=[y,[],y===null?null:i],f=!1,v(),n(y)}function x(y,z=!1){
o.isFolded(y)&&(s.reveal(y),g(y)),o.reveal(y,z)}function b(y){y!=null&&(x(y),m(y))}function A(y){s.open(y),g(y.boxes[0])}function M(y,z=a){s.fold(y),g(z),o.reveal(z,!0)}function N(y){let[z,P]=[s.memento(),o.middleBox()],j=y();[s,r]=[Nt(e,t),Tt(e,t)],s.resume(z,j),[a,d,c]=[j(a)??null,[],[]],u=null,o.paint(null),g(j(P),P),v()}let k=()=>[...u?.copiesAt.values()??[]].flat();function w(y){let z=u&&!y.isStep&&
y.scale!==u.scale;y.isStep||(u=y),o.paint(y),z&&S()}function S(){s.isNearCopies()&&(s.keepNear([...E(),...a===null?[]:[a]]),g(a??o.middleBox()))}let E=()=>[...k(),...l.notices.filter(({kind:y})=>y==="error")].map(({box:y})=>y).filter(y=>y!==null);function B(y){let z=k().toSorted((C,D)=>u.scale.of(D)-u.scale.of(C)),P=[...new Set(z.map(({box:C})=>C))],j=P.indexOf(a);b(P.at(j<0?Math.min(y,0):(j+y)%P.
length))}function O(y){y(),g(a??void 0),a!==null&&o.reveal(a,!0)}function F(y){i=i===y?null:y,v()}let[R,H]=[()=>u?.copiesAt.size>0,()=>a!==null],G=(y,z)=>({key:y,title:`Trace all its ${z}`,run:()=>F(z),isEnabled:H}),$=(y,z,P,j)=>({key:y,label:z,title:P,joins:j>0,run:()=>O(()=>s.changeDepth(j)),isEnabled:()=>s.canFold}),T=[{key:"p",label:"\u2039",title:"Previous copy",run:()=>B(-1),isEnabled:R},{key:"\
n",label:"Copy \u203A",title:"Next copy, largest first",joins:!0,run:()=>B(1),isEnabled:R},{key:"c",label:"Only copies",title:"Show only the copies and their neighbours",run:()=>O(()=>s.keepNear(s.isNearCopies()?null:E())),isOn:()=>s.isNearCopies()},$("[","Fold","Fold one level",-1),$("]","Unfold","Unfold one level",1),{key:"f",title:"Fold the node's module",run:()=>M(s.around(a).at(-1)),isEnabled:()=>H()&&
s.around(a).length>0},{key:"k",title:"Go to its producer",run:()=>b(t.producers(a)[0]),isEnabled:H},{key:"j",title:"Go to its consumer",run:()=>b(a===null?0:t.consumers(a)[0])},G("u","producers"),G("d","consumers"),{key:"Escape",title:"Select nothing, and leave",run:()=>m(null)}];return g(),{drawing:{...o,paint:w},commands:T,goTo:b,select:m,reveal:x,fold:M,trace:F,changeScene:N,around:y=>s.around(
y),selected:()=>a,traced:()=>i,update(y){l=y,S()},light(y){d=y,v()},mark(y,z){[c,f]=[y,z&&y.length>0],v()}}}var Io=.7,Bo=1200,Po=40,Hi="The drawing is too large to print. Fold it, or show only the copies.";function Ui(e,{rows:t,columns:n,sorted:s}){let r=i=>n[s].value(i)??0,o=i=>p("tr",{},n.map(d=>p("td",{class:d.class},(d.cell??d.value)(i)))),l=s===void 0?t:t.toSorted((i,d)=>r(d)-r(i)),a=n.map(({title:i})=>p("th",{},i));return[p("h2",{},`${e}: ${t.length.toLocaleString("en")}`),p("table",{},p("thead",{},
p("tr",{},a)),Ue(p("tbody",{},l.map(o)),n))]}function*Gi({frame:e,elements:t}){for(let n=0;n===0||n+Po<e.height;n+=Bo-Po){let[s,r]=[e.width+4,Math.min(e.height-n,Bo)+4],o=`${e.x-2} ${e.y+n-2} ${s} ${r}`,l=t.map(a=>a.cloneNode(!0));yield _("svg",{viewBox:o,width:s*Io},l)}}function Wi(e){let t=e.flatMap(r=>[...Gi(r)]),n=p("div",{class:"canvas"},t),s=e.reduce((r,{frame:o})=>Math.max(r,o.width),0);return n.
style.columnWidth=`${s*Io*.85}px`,n}function Do(e,{drawing:t,legend:n,tables:s,codeNow:r,stateNow:o}){let[l,a]=[null,!1];function i(){d();let f=o(),u=Object.entries(s.all()).filter(([h,{rows:g}])=>h!=="Tensors"&&g.length>0);l=p("div",{class:"paper"},p("p",{},`Below is strategy ${f.strategy} on target ${f.target}.`),r(),u.map(([h,g])=>Ui(h,g)),p("h2",{},"The graph, down each column and on to the ne\
xt"),n.element.cloneNode(!0),t.inFrames(Wi)??p("p",{},Hi)),e.append(l),a=e.classList.contains("dark"),e.classList.remove("dark")}function d(){l&&(l.remove(),l=null,e.classList.toggle("dark",a))}let c=new AbortController;return addEventListener("beforeprint",i,{signal:c.signal}),addEventListener("afterprint",d,{signal:c.signal}),()=>c.abort()}var Fo={ArrowDown:1,ArrowUp:-1,PageDown:5,PageUp:-5};function jo(e,{showDrawing:t,showPanel:n}){let s=(r,o,l,...a)=>({key:r,title:o,run(){l?.();let i=d=>[...e.querySelectorAll(d)].find(c=>c.checkVisibility());a.map(i).find(Boolean)?.focus()}});return[s("l","Go to the layouts, or the panel",n,"aside .result .picker button","aside :is(a, button, input)"),s("i","Go to the input sizes",n,".size-fields\
 input"),s("r","Go to the table's rows",t,"tr.selected","tr[data-box]",".tabs [role=tab]",".stepper input"),s("s","Go to the strategies and the target",null,".total[aria-pressed=true]"),s("g","Go to the drawing",t,".canvas")]}function Ho(e){function t(s){for(let r of e.querySelectorAll("tr[tabindex]"))r.tabIndex=r===s?0:-1}let n=()=>t(e.querySelector("tr[tabindex]:focus")??e.querySelector("tr[tabi\
ndex]"));new MutationObserver(n).observe(e,{childList:!0}),e.addEventListener("focusin",s=>t(s.target.closest("tr"))),e.addEventListener("keydown",s=>{if(!(s.key in Fo))return;s.preventDefault();let r=[...e.querySelectorAll("tr[tabindex]")],o=r.indexOf(s.target.closest("tr")),l=Math.min(Math.max(o+Fo[s.key],0),r.length-1);r[l].focus()})}var _t=e=>e.toLowerCase().replace(/(?<=\d)x(?=\d)/g,"\xD7"),Uo=({orders:e})=>e.map(({letters:t,digits:n,key:s})=>_t(`${t} ${n} ${s}`));function Go(e,{onMatches:t,goTo:n,onLeave:s}){let r=p("span",{class:"count","aria-live":"polite"}),o=p("input",{type:"search",placeholder:"Name, op, shape or layout","aria-label":"Search",spellcheck:"false",oninput:g,onkeydown(m){m.key==="Enter"&&i.length&&v(m.shiftKey?
-1:1),m.key==="Escape"&&(o.value="",g(),s())}}),[l,a,i,d,c]=[null,null,[],-1,null],f=()=>_t(o.value).split(/\s+/).filter(Boolean);function u({title:m,name:x,writes:b}){let A=b.map(M=>e.tensors[M]);return _t([m,x,...A.map(M=>`${M.name} ${M.shape} ${M.type.replaceAll(", ","\xD7")}`)].join(" "))}function h(m){l!==e.boxes&&([l,a]=[e.boxes,e.boxes.map(u)]);let x=Uo(c);return m.reduce((b,A)=>{let M=x.map(
k=>k.includes(A)),N=k=>M[c.tensorOrders[k]];return b.filter(k=>a[k].includes(A)||e.boxes[k].writes.some(N))},ke(0,a.length))}function g(m){let x=f();i=x.length?h(x):[],d=-1,r.textContent=x.length?`${i.length.toLocaleString("en")} found`:"",t(i,!!m)}function v(m){d=(Math.max(d,m<0?0:-1)+m+i.length)%i.length,r.textContent=`${d+1} of ${i.length.toLocaleString("en")}`,n(i[d])}return{element:p("span",{
class:"search"},o,r),focus:()=>o.select(),update(m){let x=[c??m,m].flatMap(Uo).join(" ");c=m,f().some(b=>l!==e.boxes||x.includes(b))&&g()}}}var Vi=900;function Ki(e){let[t,n]=[ie(e),ie(e,"optimal")],s=e.pins.length?"given your pins, ":"",r=t.fails?"fails":`costs ${Z(t.bytes)}, with ${t.count}`,o=`Done: ${s}${e.strategy} ${r}. `;if(!n||e.strategy==="optimal")return o;if(n.fails)return`${o}Strategy optimal fails${t.fails?" too":""}. `;let[l,a]=[n.proven?"The optimum":"The best plan found",t.bytes-n.bytes];return t.fails?`${o}${l} runs, \
and costs ${Z(n.bytes)}. `:`${o}${l} costs ${a>0?`${Z(n.bytes)}, ${Z(a)} less`:"no less"}. `}function Yi(e){let t=n=>new Map(e.flatMap(s=>s[n].map(([r,o,l,a])=>[r,{key:o,letters:l,digits:a}])));return{orders:t("decided"),wanted:t("wanted"),copies:new Set(e.map(({copy:n})=>n)),boxes:new Set(e.map(({box:n})=>n)),fresh:new Set(e.at(-1).decided.map(([n])=>n)),box:e.at(-1).box}}function Wo({onStep:e,showOptimum:t}){
let n=(m,x,b)=>p("button",{title:x,"aria-label":x,onclick:b},m),s=n("Play","Play or pause",()=>u(!f)),r=p("input",{type:"range",min:0,"aria-label":"Step",oninput:()=>h(Number(r.value))}),[o,l]=[p("span",{class:"count"}),p("p",{"aria-live":"polite"})],a=p("div",{class:"stepper",hidden:!0},p("div",{},n("\u2039","Previous step",()=>h(c-1)),s,n("\u203A","Next step",()=>h(c+1)),r,o),l),[i,d,c,f]=[null,
null,0,null];function u(m){clearInterval(f),m&&c===i.length&&v(0),f=m?setInterval(()=>v(c+1),Vi):null,s.textContent=m?"Pause":"Play"}function h(m){u(!1),v(m)}function g(){let m=p("button",{class:"link",onclick:t},"Show strategy optimal");return[Ki(d),d.strategy!=="optimal"&&m]}function v(m){c=r.value=Math.min(Math.max(m,0),i.length);let x=i[c];o.textContent=x?`${c+1} of ${i.length}`:"end",x||u(!1),
I(l,x?[p("span",{class:`action ${x.action}`},x.action),Y(x.text)]:g()).scrollTop=0,e(x?Yi(i.slice(0,c+1)):null)}return{element:a,isOpen:()=>i!==null,step:m=>h(c+m),open(m,x){[i,d,r.max,a.hidden]=[m,x,m.length,!1],a.parentElement.scrollIntoView({block:"nearest"}),v(0)},close(){u(!1),[i,a.hidden]=[null,!0]}}}var zt=20,qi=400,Xi=new Intl.Collator("en",{numeric:!0});function Vo(e,t,n,s){let[r,o,l]=[p("tr"),p("tbody"),p("div",{class:"tabs",role:"tablist"})],a=p("div",{class:"scroller",onscroll:S},p("table",{},p("thead",{},r),o)),i=p("button",{class:"link",title:"Download this table",onclick:A},"CSV"),d=p("div",{class:"tables"},p("div",{class:"bar"},l,i),a);Ho(o);let c={},[f,u,h,g,v]=[null,"Copies",null,0,
new Map],m=()=>`${u} ${f[u].columns[0].title}`,x=()=>c[m()]??{column:f[u].sorted,falls:!0};function b(){let[{rows:O,columns:F},{column:R,falls:H}]=[f[u],x()];if(R===void 0)return O;let{value:G}=F[R],$=(T,y)=>typeof T=="string"?Xi.compare(T,y):(T??0)-(y??0);return O.toSorted((T,y)=>$(G(T),G(y))*(H?-1:1))}function A(){let{columns:O}=f[u],F=[O.map(({title:R})=>R),...b().map(R=>O.map(({value:H})=>H(R)))];
Me(`${e.model}-${u.toLowerCase()}.csv`,tn(F),"text/csv")}function M({title:O,width:F,falls:R=O==="Bytes"},H){let{column:G,falls:$}=x(),y=p("th",{"aria-sort":G===H&&($?"descending":"ascending")},p("button",{onclick:()=>{c[m()]={column:H,falls:G===H?!$:R},w()}},O));return y.style.width=F??"",y}function N(O){let F=()=>O.box!==null&&n(O.box);return p("tr",{"data-box":O.box,tabindex:0,onclick:F,onkeydown:R=>R.
key==="Enter"&&F()},f[u].columns.map(R=>p("td",{class:R.class,title:R.value(O)},(R.cell??R.value)(O))))}function k(O){let[{columns:F},R]=[f[u],v],H=F.map(({title:G})=>G).join();return v=new Map,O.map(G=>{let $=JSON.stringify([H,G.box,G.line,...F.map(({value:y})=>y(G))]),T=!v.has($)&&R.get($)||N(G);return v.set($,T),T})}function w(O=zt){let[{columns:F,empty:R},H]=[f[u],b()],G=(...y)=>p("tr",{class:"\
wide"},p("td",{colspan:F.length},y));g=O;let $=y=>p("button",{role:"tab","aria-selected":String(y===u),onclick:()=>B(y)},`${y} `,p("span",{class:"muted"},f[y].rows.length.toLocaleString("en")));I(l,Object.keys(f).map($)),I(r,F.map(M));let T=H.length>O?`${(H.length-O).toLocaleString("en")} more`:!H.length&&R;Gt(Ue(o,F),[...k(H.slice(0,O)),...T?[G(T)]:[]]),E()}function S(){a.scrollTop+2*a.clientHeight>
a.scrollHeight&&g<f[u].rows.length&&w(2*g)}function E(){for(let O of o.children)O.classList.toggle("selected",O.dataset.box===String(h))}function B(O){u=O,w(),a.scrollTop=0}return{element:d,open:B,all:()=>f,update(O){f=s(cn(e,t,O)),f[u]||(u="Copies"),w(Math.max(g,zt))},select(O){h=O;let F=b().findIndex($=>O!==null&&$.box===O);F>=g&&F<qi&&w(F+zt),E();let R=o.querySelector(".selected"),[H,G]=[a.scrollTop+
r.offsetHeight,a.scrollTop+a.clientHeight];R&&(R.offsetTop<H||R.offsetTop+R.offsetHeight>G)&&(a.scrollTop=R.offsetTop-a.clientHeight/2)}}}var Ko={current:"As written; a pin spreads as far as that lowers the cost",propagate:"Greedy, as in XLA: spread the pins, then the heaviest kernels' layouts",optimal:"The cheapest plan that was found for this target",tuned:"The changes that tuning chose","onnx-optimal":"The file that strategy optimal writes on target onnx"},Yo=["current","propagate","optimal"],qo=e=>Yo.every(t=>ie(e,t));function Ji({
change:e,fails:t}){return e!==0&&p("span",{class:`change ${e>0||t?"worse":"better"}`},ge(e))}function Zi({bytes:e,moved:t,padding:n}){return p("span",{class:"row padding"},`${e>t?"with":"+"} ${Z(n)} padding`)}function Qi(e,t){return[[p("span",{class:"strategy"},e),p("b",{},"\u2026"),t&&"\xA0"].map(s=>s&&p("span",{class:"row"},s)),p("span",{class:"bar"})]}function Xo(e,{editable:t,act:n,fastest:s,fullScreen:r}){
let o=new Map(Object.keys(Ko).map(b=>[b,p("button",{class:"total","data-strategy":b,onclick:()=>n({action:"strategy",name:b})})])),l=p("select",{"aria-label":"Target",onchange:()=>n({action:"target",name:l.value})}),a=p("select",{"aria-label":"Pins",onchange:()=>n({action:"pinned",name:a.value==="yours"})},["yours","none"].map(b=>p("option",{},b))),[i,d]=[p("label",{},"Target",l),p("label",{},"Pin\
s",a)],c=p("button",{onclick:()=>n({action:"redo"})},"Redo"),f=p("button",{onclick:()=>n({action:"undo"})},"Undo"),u=p("button",{onclick:()=>n({action:"reset"})},"Reset"),h=Ie({type:"number",min:0,max:e.configs-1,placeholder:`0 to ${e.configs-1}`},({value:b})=>b&&n({action:"config",number:Number(b)})),[g,v]=[p("div",{class:"muted"}),p("div",{class:"muted baseline"})],m=[t&&e.configs>0&&p("label",{},
"Config",h),i,d];return{element:p("header",{},p("div",{class:"model"},p("h1",{title:e.about},e.model),p("div",{class:"settings"},m),g,v),p("div",{class:"totals",role:"group","aria-label":"Strategies"},[...o.values()],s),p("div",{class:"history"},t&&[f,c,u],r)),update(b){let A=Math.max(1,...b.totals.map(k=>k.moved+k.padding)),M=b.totals.some(k=>k.padding>0);o.forEach((k,w)=>{let S=ie(b,w);if(k.setAttribute(
"aria-pressed",w===b.strategy),k.hidden=!Yo.includes(w)&&(!S||!!b.time?.fastest),!S){I(k,Qi(w,M));return}k.title=`${Ko[S.strategy]}.
${S.bytes.toLocaleString("en")} bytes, ${S.verdict}.`;let E=["moved","padding"].map(B=>{let O=p("span",{class:B});return O.style.width=`${100*S[B]/A}%`,O});I(k,p("span",{class:"row"},p("span",{class:"strategy"},S.strategy),S.fails?p("span",{class:"change worse"},"\u26A0 fails"):S.count),p("span",{class:"row"},p("b",{},S.cost),Ji(S)),M&&Zi(S),p("span",{class:"bar"},E))}),De(h,String(b.config??"")),
[g.textContent,g.hidden]=[`bytes at ${e.sizes}`,!e.sizes];let N=b.time?.measured?.lines?.isPartDrawn&&"these totals are of the part that is drawn";v.textContent=b.baseline?`as written, without pins: ${b.baseline}`:N||"",v.hidden=!v.textContent,l.length!==b.targets.length&&I(l,b.targets.map(k=>p("option",{value:k},k))),[i.hidden,d.hidden]=[b.targets.length<2,!b.hadPins],[l.value,a.value]=[b.target,
b.pins.length?"yours":"none"],c.disabled=!b.canRedo,l.title=b.targetAbout,f.disabled=!b.canUndo,u.disabled=!b.canReset}}}function Jo(e,t,{onSwitch:n,onClosePanel:s}){let o=["Code","Drawing"].map(b=>p("button",{role:"tab",title:`${b} (v)`,onclick:()=>h(b)},b)),l=p("div",{class:"views",role:"tablist","aria-label":"Views"},o),[a,i,d]=[t.code?.opens?"Code":"Drawing",!1,!1],c=()=>a==="Code"&&!!t.code,f=()=>!c()||i||d;function u(){[e.dataset.view,e.dataset.panel]=[c()?"Code":"Drawing",String(f())],l.hidden=!t.code;for(let b of o)
b.setAttribute("aria-selected",String(b.textContent===e.dataset.view))}function h(b){b!==e.dataset.view&&(a=b,u(),n())}function g(){i=!f(),d&&s(),u()}let v=()=>e.matches(":fullscreen"),m=()=>v()?document.exitFullscreen():e.requestFullscreen(),x=p("button",{class:"full-screen",title:"Full screen (F)","aria-label":"Full screen",onclick:m},p("span"));return x.hidden=!document.fullscreenEnabled,u(),{element:l,
fullScreen:x,isCode:c,show:h,update:u,showPanel(){i||=!f(),u()},select(b){d=b,u()},ofDrawing:b=>({...b,isShown:()=>!c(),run(){h("Drawing"),b.run()}}),commands:[{key:"v",title:"Switch between code and drawing",run:()=>h(c()?"Drawing":"Code"),isEnabled:()=>!!t.code},{key:"o",label:"Details",title:"Details",run:g,isOn:f,isShown:c,isEnabled:c},{key:"F",title:"Full screen",run:m,isEnabled:()=>document.
fullscreenEnabled}]}}var ea=["pin","unpin","undo","redo","apply"],ta=["c","[","]","f","u","d"];function na({notices:e,findings:t,time:n},s){let r=t?.filter(({role:a})=>a==="note").map(({text:a})=>Ve(a)),o=r&&!(s&&n?.measured?.lines?.isRecording),l={note:a=>o&&!r.includes(a),error:()=>!(s&&t)};return e.filter(({kind:a,text:i})=>l[a]?.(i)??!(a in l))}function Zo(e,t){let{scene:n,editable:s,request:r}=t,[o,l,a,i,d]=[null,
null,null,null,0],c=!1,f=p("div",{class:"explorer",tabindex:-1}),[u,h,g]=[et(n),Pn(),bo()],{ask:v,element:m}=wo(f,t.request),x=Ro(n,u,lr),{drawing:b,goTo:A}=x,M=Jo(f,n,{onSwitch:he,onClosePanel:()=>x.select(null)}),N=ro(n,{goTo:A,showDrawing:()=>M.show("Drawing")}),k=()=>(M.isCode()?N:b).focus(),w=Go(n,{onMatches:Rt,goTo:A,onLeave:k}),S=Wo({onStep:Pt,showOptimum:()=>D({action:"strategy",name:"opti\
mal"})}),E=uo(n,{state:()=>o??t.state(),editable:s,act:D,onSwitch:Be}),B=Xo(n,{editable:s,act:D,fastest:E.card,fullScreen:M.fullScreen}),O=Kt(h,n),F=Vo(n,u,A,E.tables),R=s?rn(n,{ask:v,act:D,showError:L=>g.show(L,!0)}):null,H=[w,O,F],[G,$]=[p("div",{class:"page"}),p("div")],T=p("div",{class:"findings",role:"group","aria-label":"Findings"}),y=p("aside",{"aria-label":"Details"},G,R?.element),z=(L,U,W)=>({
key:L,title:W,run:()=>D({action:U})}),P=mo(f,w,[{key:"/",title:"Search",run:w.focus},...jo(f,{showDrawing:()=>M.show("Drawing"),showPanel:M.showPanel}),...x.commands.map(L=>ta.includes(L.key)?M.ofDrawing(L):L),M.ofDrawing({key:"w",label:"Watch",title:"Watch propagation",run:Bt,isOn:S.isOpen,isEnabled:()=>o.hasSteps}),{key:",",title:"Previous step",run:()=>S.step(-1),isEnabled:S.isOpen},{key:".",title:"\
Next step",run:()=>S.step(1),isEnabled:S.isOpen},...s?[z("z","undo","Undo"),z("Z","redo","Redo")]:[],...E.commands,M.ofDrawing({label:"SVG",title:"Download the drawing",run:ar}),...M.commands]);P.element.prepend(M.element);let j=[S.element,b.element,E.legend,O.element,F.element],C=p("div",{class:"stage"},N.element,p("div",{class:"drawn"},j));C.append(g.element,m),f.append(B.element,P.element,$,p("\
main",{},C,y),P.help),f.addEventListener("input",g.clearError),fo(f);async function D(L){let U=o,W=await v(L),ve=!W.error&&!W.stopped;ve||B.update(o);let J=ve&&ea.includes(L.action)&&o!==U&&a,le=[W.message,W.stopped&&"Stopped. The plan is as it was.",J&&ot(J)];return J?.failure&&le.reverse(),g.show(W.error??le.filter(Boolean).join(" "),!!(W.error||J?.failure)),ve}function K(L){l=Yt(o,h,{changes:a,
editedBox:x.selected(),settled:L}),b.paint(L?l:E.painted(l))}function X(){if(!M.isCode())return;let L=o.time?.measured?.total?o.time.measured:null;N.update(o,L,E.painted(l)!==l)}function he(){let L=x.selected();S.isOpen()&&Bt(),It(),X(),M.isCode()?N.select(L):L!==null?x.reveal(L):Re(),P.update(),Ce(!1),f.querySelector(".views:focus-within")||k()}function Re(){let L=c?null:o.time?.measured?.opensAt;
L!=null&&x.reveal(L),c=!0}function Rt(L,U){x.mark(L,U),N.mark(L)}function se(){if(M.isCode()&&T.parentElement!==N.above&&N.above.append(T),i===o.findings)return;i=o.findings;let L=(o.findings??[]).map(U=>re(U,{goTo:A,act:D,editable:s,showPlan:cr}));$t(T,()=>I(T,L))}function Be(){S.close(),K(null);for(let L of[E,P,F])L.update(o);X()}async function Bt(){if(S.isOpen())return S.close(),Pt(null);if(!(o.
isReplayed||o.strategy==="propagate")&&!await D({action:"strategy",name:"propagate"}))return;let[U,{steps:W}]=[o,await v({action:"steps"})];W?.length&&U===o?S.open(W,o):g.show("There are no steps to show for this graph."),P.update()}function Pt(L){K(L),x.light([L?.box==null?[]:[L.box]]),L?.box!=null&&x.reveal(L.box,!0)}function sr(){return M.isCode()&&N.copy()}let ir=Do(f,{drawing:b,legend:O,tables:F,
codeNow:sr,stateNow:()=>o});function ar(){let L=b.whole(en);L?Me(`${n.model}.svg`,L,"image/svg+xml"):g.show("The drawing is too large for one file. Fold it, or show only the copies.",!0)}function lr(L){g.clearError(),M.select(L!==null),M.isCode()&&N.select(L),F.select(L),P.update(),Ce(!0)}function cr(L){return D(L==="unpinned"?{action:"unpin"}:{action:"strategy",name:L})}async function Ce(L){let[U,
W]=[++d,x.selected()],J={scene:n,state:o,paint:l,changes:a,links:u,navigation:x,editable:s,ask:v,act:D,price:(ye,Pe)=>t.request({action:"price",key:ye,layout:Pe}),goTo:A,request:r};se();let le=W===null&&[!M.isCode()&&T,gn(J)];if(W!==null){let{details:ye,record:Pe,error:Ft,stopped:gr}=await v({action:"details",box:W});if(U!==d||gr)return;if(Ft)return g.show(Ft,!0);if(!Pe)return;let xr=ye?.copies.length?
ye.copies:ye?.results??[],jt=br=>xr.flatMap(({chains:wr})=>wr[br]??[]);S.isOpen()||x.light([jt(0),jt(1)]),le=Bn(W,Pe,ye,J)}L&&G.matches(":focus-within")&&k(),L?I(G,le).scrollTop=0:$t(G,()=>I(G,le))}function dr(L){let U=({kind:J,name:le})=>`${J} ${le}`,[W,ve]=[n.boxes,new Map(L.boxes.map((J,le)=>[U(J),le]))];return Object.assign(n,L),Object.assign(u,et(n)),J=>W[J]?ve.get(U(W[J])):void 0}function It(){
I($,xo({notices:na(o,M.isCode())},A,pr))}function pr(){M.show("Drawing"),F.open("Notices")}function Dt(L){let U=o;if(!(U===t.state()&&!L)){o=t.state(),L&&x.changeScene(()=>dr(L)),a=U&&!L?Qt(U,o):null,S.close(),h.update(o),K(null),M.update(),X();for(let W of[x,E,P,R,...U&&!L?[]:H])W?.update(o);B.update(o),It(),U||Ce(!1),requestAnimationFrame(()=>setTimeout(ur,0,o,U))}}async function ur(L,U){if(L===
o){if(U)for(let W of H)W.update(o);!U&&!M.isCode()&&x.selected()===null&&Re(),U&&Ce(!1),(s||!qo(o))&&await fr(L),U&&s&&L===o&&t.request({action:"still"})}}async function fr(L){let{totals:U,findings:W}=await v({action:"totals"});L!==o||!U||(Object.assign(o,{totals:U,findings:W}),B.update(o),x.selected()===null?Ce(!1):se())}e.attachShadow({mode:"open"}).append(Yn(),f);let[mr,hr]=[qn(f),go(f,k)];return Dt(),
{refresh:Dt,goTo:A,dispose(){mr(),hr(),ir(),S.close(),b.dispose()}}}var oa=/^(Enter| |Tab|Arrow.+|Page.+|Home|End)$/,ra=/^([acvxyz]|Backspace|Delete|Arrow.+|Home|End)$/i,sa="input:not([type=range], [type=checkbox], [type=radio]), select, textarea";function ia({key:e,shiftKey:t,ctrlKey:n,metaKey:s,altKey:r},o){let l=n||s||r;if(e==="Enter")return!l&&(!t||Qo(o[0]));if(e==="Escape")return!0;if(o[0].matches(sa))return!l||ra.test(e)||r&&e.length===1;let a=i=>i.getAttribute(
"aria-keyshortcuts")?.split(" ").includes(e);return!l&&(oa.test(e)||o.some(a))}var Qo=e=>e.matches("input[type=search]")&&e.value!=="";function er(e){let t=!1;function n(r){let o=r.composedPath().filter(i=>i instanceof HTMLElement),l=o.slice(o.indexOf(e)+1),a=i=>l.find(d=>d.matches(i));e.shadowRoot.activeElement?.blur(),(a(".jp-Cell")??a("[tabindex]"))?.focus({preventScroll:!0})}function s(r){let o=r.
composedPath().filter(a=>a instanceof Element);if(!o.includes(e))return;let l=ia(r,o.slice(0,o.indexOf(e)+1));e.toggleAttribute("data-lm-suppress-shortcuts",l),t=r.key==="Escape"&&!Qo(o[0]),!l&&r.key==="Enter"&&n(r)}e.addEventListener("focusin",()=>window.addEventListener("keydown",s,!0)),e.addEventListener("focusout",()=>window.removeEventListener("keydown",s,!0)),e.addEventListener("keydown",r=>{
e.hasAttribute("data-lm-suppress-shortcuts")&&(r.stopPropagation(),t&&!r.defaultPrevented&&n(r))})}var aa="max(100vh - 130px, 480px)",la=575;function tr(e,t){return t.getRootNode().host?.localName.startsWith("marimo")?`${Math.min(e,la)}px`:window.self===window.top?`min(${e}px, ${aa})`:`${e}px`}function nr(e,t){let n=`.${e.get("_marker")}`,s=p("style",{},`${n}, .jp-OutputArea-child:has(${n}) { display: none !important; }`),r=p("div",{class:"layoutlab"});return er(r),t.replaceChildren(s,r),r}function ca(e,t,n){if(t.length+n.length===0)return e;let[s,r]=[new Set(t),[]],o=0,l=()=>{for(;n[o]?.[0]===r.length;)r.push(n[o++][1])};return e.forEach((a,i)=>{l(),s.has(i)||r.push(a)}),l(),r}function or(e,t){let{head:n,orders:s=[],padded:r=[],removed:o=[],added:l=[]}=t??{},a={...e,orders:[...e.orders],tensorOrders:e.tensorOrders.slice()};for(let[c,f]of s)a.tensorOrders[c]=a.orders.push(f)-1;let i=new Set(
s.map(([c])=>c)),d=e.padded.filter(({tensor:c})=>!i.has(c));return a.padded=[...d,...r].sort((c,f)=>c.tensor-f.tensor),{...a,copies:ca(e.copies,o,l),...n}}var rr=["_scene","_whole","_state"],da=2e3;function pa({model:e,el:t}){let n=new Map,s=Math.random().toString(36).slice(2),[r,o,l,a,i]=[0,null,{},null,null];function d(M){let N=`${s}-${r++}`;return e.send({...M,id:N}),N}let c=(M,N)=>new Promise(k=>n.set(d(M),{resolve:k,onProgress:N}));function f(){clearTimeout(o?.timer),o=null}function u(M=da){f(),n.size>0&&(o={id:d({action:"poll"}),timer:setTimeout(
u,M,2*M)})}function h(M){if(M.id===o?.id)return u();let N=n.get(M.id);N&&("progress"in M?(N.onProgress?.(M.progress),o||u()):(n.delete(M.id),N.resolve(M)))}function g(){let M=l;if(l=Object.fromEntries(rr.map(N=>[N,e.get(N)])),l._whole!==M._whole&&(a=JSON.parse(l._whole)),l._whole!==M._whole||l._state!==M._state){let{patch:N,extras:k}=JSON.parse(l._state);i={...or(a,N),...k}}return l._scene!==M._scene&&
Ht(JSON.parse(l._scene))}let v=()=>b.refresh(g()),[m,x]=[g(),nr(e,t)];x.style.height=tr(m.height,t);let b=Zo(x,{scene:m,state:()=>i,request:c,editable:!0}),A=[...rr.map(M=>[`change:${M}`,v]),["msg:custom",h]];for(let[M,N]of A)e.on(M,N);return()=>{for(let[M,N]of A)e.off(M,N);f(),b.dispose()}}var Rp={render:pa};export{Rp as default};
